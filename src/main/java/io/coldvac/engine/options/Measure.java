package io.coldvac.engine.options;

import io.coldvac.engine.format.Page;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A size or a time in PostgreSQL's units. It reads to text in the largest unit that holds it exactly, as SHOW prints
 * it; {@link #amount} turns that into bytes or microseconds. A time may also be a sum, {@code 1h 30min}, or {@code PT2H}.
 */
public final class Measure implements ValueType {
    private static final List<Unit> SIZES = List.of(
            new Unit(1L << 40, "TB", "t", "tib", "ti"),
            new Unit(1L << 30, "GB", "g", "gib", "gi"),
            new Unit(1L << 20, "MB", "m", "mib", "mi"),
            new Unit(1L << 10, "kB", "k", "kib", "ki"),
            new Unit(1, "B", "byte", "bytes"));
    private static final List<Unit> TIMES = List.of(
            new Unit(86_400_000_000L, "d", "day", "days"),
            new Unit(3_600_000_000L, "h", "hr", "hrs", "hour", "hours"),
            new Unit(60_000_000L, "min", "m", "mins", "minute", "minutes"),
            new Unit(1_000_000L, "s", "sec", "secs", "second", "seconds"),
            new Unit(1_000L, "ms", "msec", "millisecond", "milliseconds"),
            new Unit(1, "us", "µs", "μs"));
    private static final Pattern PER_SECOND = Pattern.compile("\\h*/\\h*s(ec)?$");

    // The "e" of 1e3 ends no term.
    private static final Pattern BETWEEN_TERMS = Pattern.compile("(?<=[a-z])(?<![\\d.]e)\\h*(?=\\d)");

    /** Any length of time, in seconds if it has no unit. */
    public static final Measure ANY_TIME = time("s", "0", "1000000d");

    private enum Kind {
        SIZE,
        RATE,
        TIME
    }

    private final Kind kind;
    private final List<Unit> units;
    private final String bareUnit;
    private final long min;
    private final long max;
    private final boolean zeroIsOff;

    private Measure(Kind kind, String bareUnit, String min, String max, boolean zeroIsOff) {
        this.kind = kind;
        this.units = kind == Kind.TIME ? TIMES : SIZES;
        this.zeroIsOff = zeroIsOff;
        this.bareUnit = bareUnit;
        this.min = parse(min);
        this.max = parse(max);
    }

    /** A number without a unit is in {@code bareUnit}. */
    public static Measure size(String bareUnit, String min, String max) {
        return new Measure(Kind.SIZE, bareUnit, min, max, false);
    }

    /** A number without a unit is in {@code bareUnit}. */
    public static Measure time(String bareUnit, String min, String max) {
        return new Measure(Kind.TIME, bareUnit, min, max, false);
    }

    /** A size that counts in blocks of 8 kB where it has no unit. */
    static Measure blocks(String min, String max) {
        return new Measure(Kind.SIZE, "blocks", min, max, false);
    }

    /** Bytes for each second, with or without "/s". */
    static Measure byteRate(String min, String max) {
        return new Measure(Kind.RATE, "B", min, max, false);
    }

    /** Also takes 0, "off" and "none", which all read as 0. */
    public Measure orOff() {
        return new Measure(kind, bareUnit, format(min), format(max), true);
    }

    /** The bytes or microseconds of a canonical form. */
    public long amount(Object canonical) {
        return parse(canonical);
    }

    /** For a measure of time. Empty if the value is none, or is out of range. */
    public Optional<Duration> duration(Object value) {
        return Optional.ofNullable(read(value)).map(time -> Duration.of(amount(time), ChronoUnit.MICROS));
    }

    @Override
    public @Nullable String read(Object value) {
        if (zeroIsOff && Set.of("off", "none", "false").contains(Spelling.scalar(value))) {
            return format(0);
        }
        long amount = parse(value);
        return (amount >= min && amount <= max) || (zeroIsOff && amount == 0) ? format(amount) : null;
    }

    @Override
    public String expected() {
        return (zeroIsOff ? "0 or " : "") + "from " + format(min) + " to " + format(max) + " (a bare number is in "
                + bareUnit + ")";
    }

    @Override
    public String jsonType() {
        return "string";
    }

    /** Negative if it is no amount. */
    private long parse(Object value) {
        if (kind != Kind.TIME) {
            return term(value, bareUnit);
        }
        String text = Spelling.scalar(value);
        try {
            if (text.startsWith("p")) {
                return TimeUnit.MICROSECONDS.convert(Duration.parse(text));
            }
            String[] terms = BETWEEN_TERMS.split(text, -1);
            // In "1h30" the unit of the 30 would be a guess.
            return Arrays.stream(terms)
                    .mapToLong(term -> term(term, terms.length == 1 ? bareUnit : ""))
                    .reduce(0, (sum, term) -> sum < 0 || term < 0 ? -1 : Math.addExact(sum, term));
        } catch (DateTimeParseException | ArithmeticException e) {
            return -1;
        }
    }

    private long term(Object value, String defaultUnit) {
        Spelling.Quantity quantity = Spelling.quantity(value);
        if (quantity == null) {
            return -1;
        }
        String unit = kind == Kind.RATE ? PER_SECOND.matcher(quantity.unit()).replaceFirst("") : quantity.unit();
        long factor = factor(unit.isEmpty() ? defaultUnit : unit);
        try {
            // Rounding up keeps a tiny amount from turning into "off".
            return factor == 0 ? -1 : quantity.times(factor);
        } catch (ArithmeticException tooLarge) {
            return -1;
        }
    }

    private long factor(String name) {
        if (kind != Kind.TIME && (name.equals("block") || name.equals("blocks"))) {
            return Page.BYTES;
        }
        return units.stream()
                .filter(unit ->
                        unit.name().equalsIgnoreCase(name) || unit.others().contains(name))
                .mapToLong(Unit::factor)
                .findFirst()
                .orElse(0);
    }

    private String format(long amount) {
        Unit unit = largestUnit(amount);
        return amount == 0 ? "0" : amount / unit.factor() + unit.name();
    }

    private Unit largestUnit(long amount) {
        return units.stream()
                .filter(unit -> amount % unit.factor() == 0)
                .findFirst()
                .orElseThrow();
    }

    private record Unit(long factor, String name, List<String> others) {
        Unit(long factor, String name, String... others) {
            this(factor, name, List.of(others));
        }
    }
}
