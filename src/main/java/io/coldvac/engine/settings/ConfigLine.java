package io.coldvac.engine.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One {@code name = value} of a PostgreSQL configuration file. The name is in lower case. */
public record ConfigLine(String name, String value) {
    /** Only a line feed ends a line. To the server a carriage return is a blank, and ends no comment. */
    private static final Pattern LINE = Pattern.compile("[^\n]+");

    /** The equals sign is optional. */
    private static final Pattern NAME = Pattern.compile("\\s*+([\\w.\\x80-\\xFF]++)\\s*+=?\\s*+");

    public static Stream<ConfigLine> parse(byte[] file) {
        // One character for each byte, since an octal escape stands for a byte.
        return LINE.matcher(new String(file, ISO_8859_1)).results().flatMap(line -> parse(line.group()).stream());
    }

    /** Empty for a comment or a blank line. */
    private static Optional<ConfigLine> parse(String line) {
        Matcher name = NAME.matcher(line);
        if (!name.lookingAt()) {
            return Optional.empty();
        }
        String rest = line.substring(name.end());
        String value = rest.startsWith("'") ? unquote(rest) : rest.split("#", 2)[0].strip();
        return Optional.of(new ConfigLine(
                requireNonNull(name.group(1)).toLowerCase(Locale.ROOT), new String(value.getBytes(ISO_8859_1), UTF_8)));
    }

    private static String unquote(String quoted) {
        StringBuilder value = new StringBuilder();
        int at = 1;
        while (at < quoted.length()) {
            char c = quoted.charAt(at++);
            if (c == '\\' && at < quoted.length()) {
                at = unescape(quoted, at, value);
            } else if (c != '\'' || quoted.startsWith("'", at++)) {
                value.append(c);
            } else {
                break;
            }
        }
        return value.toString();
    }

    /** Appends what the escape at {@code start} stands for, and returns its end. */
    private static int unescape(String quoted, int start, StringBuilder value) {
        int end = start;
        while (end < Math.min(start + 3, quoted.length()) && Character.digit(quoted.charAt(end), 8) >= 0) {
            end++;
        }
        if (end > start) {
            value.append((char) (Integer.parseInt(quoted, start, end, 8) & 0xFF));
            return end;
        }
        int control = "bfnrt".indexOf(quoted.charAt(start));
        value.append(control < 0 ? quoted.charAt(start) : "\b\f\n\r\t".charAt(control));
        return start + 1;
    }
}
