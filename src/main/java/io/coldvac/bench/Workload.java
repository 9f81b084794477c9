package io.coldvac.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A database to vacuum, made by a script among the resources. Those here are a table {@code t} with dead rows, in the
 * shape of a published experiment.
 *
 * @param variables psql variables besides {@code rows}
 * @param tables empty for the whole database
 */
record Workload(String name, String script, long rows, Map<String, String> variables, List<String> tables) {
    private static final long MILLION = 1_000_000;

    static final Workload SCAN_0 = scan(0);
    static final Workload SCAN_1 = scan(1);
    static final Workload SCAN_4 = scan(4);
    static final List<Workload> LOOKUPS = List.of(
            lookup("dense", "n", "n", "head"),
            lookup("sparse", "n", "n", "scattered"),
            lookup("posting", "n % 1024", "n", "head"),
            lookup("clustered", "n % 1024", "1", "head"),
            lookup("uuid", "md5('key' || n)::uuid", "n", "head"));
    static final Workload GIN = method("gin", "labels");
    static final Workload HASH = method("hash", "account");
    static final Workload BLOOM = method("bloom", "account, region");
    static final Workload WIDE = new Workload("wide-8-index", "wide", 5 * MILLION, Map.of());
    static final Workload BIG = new Workload("big", "big", 40 * MILLION, Map.of());
    /** Its rows are tables. */
    static final Workload SMALL_TABLES = new Workload("small-tables", "small-tables", 5_000, Map.of(), List.of());

    static final List<Workload> STANDARD = Stream.of(
                    List.of(SCAN_0, SCAN_1, SCAN_4), LOOKUPS, List.of(GIN, HASH, BLOOM, WIDE))
            .flatMap(List::stream)
            .toList();

    private Workload(String name, String script, long rows, Map<String, String> variables) {
        this(name, script, rows, variables, List.of("t"));
    }

    Workload scaled(double factor) {
        return new Workload(name, script, Math.max(1, Math.round((double) rows * factor)), variables, tables);
    }

    boolean matches(String pattern) {
        return name.matches(Pattern.quote(pattern).replace("*", "\\E.*\\Q"));
    }

    String sql() throws IOException {
        try (InputStream in = requireNonNull(Workload.class.getResourceAsStream("/bench/" + script + ".sql"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static Workload scan(int indexes) {
        return new Workload("scan-" + indexes + "-index", "scan", 20 * MILLION, Map.of("indexes", "" + indexes));
    }

    private static Workload lookup(String name, String key, String order, String dead) {
        return new Workload("lookup-" + name, "lookup", 10 * MILLION, Map.of("key", key, "order", order, "dead", dead));
    }

    private static Workload method(String method, String columns) {
        return new Workload("am-" + method, "method", 4 * MILLION, Map.of("method", method, "columns", columns));
    }
}
