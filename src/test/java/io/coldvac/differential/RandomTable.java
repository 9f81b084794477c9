package io.coldvac.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A table with random storage options and indexes, and random statements for it that do not depend on row order. */
final class RandomTable {
    /** For each column, ways to index it and a query that they answer. One way is picked, so the query must use it. */
    private static final List<Indexing> INDEXINGS = List.of(
            new Indexing(
                    "id from %s where id > 0",
                    "(id)",
                    "(id desc) with (fillfactor = 10)",
                    "(id) include (word)",
                    "using brin (id) with (pages_per_range = 2)"),
            new Indexing(
                    "id from %s where k in (0, 1, 2, 5, 8, 13)",
                    "(k)",
                    "(k) with (deduplicate_items = off)",
                    "(k nulls first) where k < 20",
                    "using hash (k)",
                    "using bloom (k)"),
            new Indexing(
                    "id from %s where word >= '2'",
                    "(word) with (fillfactor = 10)", "(word, md5(word))", "using spgist (word)"),
            new Indexing(
                    "id from %s where tags && array[0, 1, 11, 12, 13, 40]",
                    "using gin (tags)",
                    "using gin (tags) with (fastupdate = off)",
                    "using gin (tags) with (gin_pending_list_limit = 64)"),
            new Indexing(
                    "id from %s where p <@ box '(0,0),(4000,70)'",
                    "using gist (p)",
                    "using gist (p) with (fillfactor = 10)",
                    "using spgist (p)",
                    "using spgist (p kd_point_ops)"));

    private record Indexing(String query, List<String> definitions) {
        Indexing(String query, String... definitions) {
            this(query, List.of(definitions));
        }
    }

    private final Random random;
    private final String name;
    private final int distinctKeys;
    private final int wordRepeats;
    private final int toastEvery;
    private final boolean unique;
    private final List<String> probes = new ArrayList<>();
    private int nextId = 1;

    RandomTable(Random random, String name) {
        this.random = random;
        this.name = name;
        distinctKeys = pick(2, 15, 400);
        wordRepeats = pick(1, 1, 12);
        toastEvery = pick(40, 500, Integer.MAX_VALUE);
        unique = random.nextInt(4) == 0;
    }

    String name() {
        return name;
    }

    List<String> probes() {
        return probes;
    }

    String create() {
        String columns = " (id int, k int, word text, tags int[], p point, n int, body text)";
        String options = " with (fillfactor = %d%s)"
                .formatted(
                        pick(100, 100, 80, 40),
                        pick("", "", "", "", ", vacuum_truncate = off", ", vacuum_index_cleanup = off"));
        String table = pick("table ", "table ", "table ", "unlogged table ");
        StringBuilder sql = new StringBuilder();
        if (random.nextInt(5) == 0) {
            sql.append("create table " + name + columns + " partition by range (id);\n")
                    .append("create %s%s_low partition of %2$s for values from (0) to (700)%s;\n"
                            .formatted(table, name, options))
                    .append("create table %s_high partition of %1$s default;\n".formatted(name));
        } else {
            sql.append("create " + table + name + columns + options + ";\n");
        }
        sql.append("alter table " + name + " alter body set storage external;\n")
                .append(insert(pick(0, 300, 3000)));
        int outOfFour = pick(0, 2, 2, 3, 4);
        for (Indexing indexing : INDEXINGS) {
            boolean key = unique && indexing.equals(INDEXINGS.getFirst());
            if (key || random.nextInt(4) < outOfFour) {
                sql.append(key ? "create unique index on " + name + " (id);\n" : index(indexing));
                probes.add("select " + indexing.query().formatted(name));
            }
        }
        return sql + insert(pick(50, 1000, 2000));
    }

    private String index(Indexing indexing) {
        String definition =
                indexing.definitions().get(random.nextInt(indexing.definitions().size()));
        if (!definition.contains("brin")) {
            return "create index on %s %s;\n".formatted(name, definition);
        }
        // The names that the server makes up for the indexes of partitions come from the columns.
        return "alter table %1$s rename id to brin; create index on %1$s %2$s; alter table %1$s rename brin to id;\n"
                .formatted(name, definition.replace("(id)", "(brin)"));
    }

    String insert(int count) {
        nextId += count;
        return rows(nextId - count, nextId - 1) + ";\n";
    }

    private String rows(int first, int last) {
        return """
                insert into %s select g, nullif(g * 7 %% %d, 3), nullif(repeat(md5(g::text), %d), repeat(md5('9'), %3$d)),
                    array[g %% 2, 10 + g %% 37, 100 + g / 50], point(g, g %% 97), 0,
                    case when g %% %d = 0 then repeat(md5(g::text), 150) end
                from generate_series(%d, %d) g""".formatted(name, distinctKeys, wordRepeats, toastEvery, first, last);
    }

    String statement() {
        String where = " where " + condition() + ";\n";
        return switch (random.nextInt(12)) {
            case 0, 1 -> insert(pick(1, 40, 800));
            case 2, 3, 4 -> "delete from " + name + where;
            case 5, 6 -> ("update " + name + " set n = n + 1" + where).repeat(pick(1, 1, 3));
            case 7 -> "update " + name + " set k = k + 1, tags = tags || n, p = p + point(0, 1)" + where;
            case 8 -> "update " + name + " set word = md5(word), body = reverse(body)" + where;
            case 9 -> {
                int first = random.nextInt(1, nextId + 1);
                yield unique
                        ? rows(first, Math.min(nextId - 1, first + 100)) + " on conflict (id) do update set n = 1;\n"
                        : insert(10);
            }
            default -> lock(where);
        };
    }

    /** A lock followed by a subtransaction's write makes a multixact, with no need for a second session. */
    String lockThenWrite() {
        String where = " where " + condition() + ";\n";
        String write =
                pick("update " + name + " set n = n + 1", "update " + name + " set k = 1", "delete from " + name);
        return lock(where) + "savepoint writer;\n" + pick(write + where, write + where, lock(where))
                + pick("release writer;\n", "release writer;\n", "rollback to writer;\n");
    }

    private String lock(String where) {
        String mode = pick("key share", "share", "no key update", "update");
        return "select count(*) from (select from " + name + where.replace(";\n", " for " + mode + ") locked;\n");
    }

    /** Scattered rows, a run of neighbours that empties pages, the tail that lets the file shrink, or a rare row. */
    private String condition() {
        int from = random.nextInt(nextId);
        return switch (random.nextInt(6)) {
            case 0, 1 -> "id % " + pick(2, 3, 7, 50) + " = " + random.nextInt(2);
            case 2, 3 -> "id between " + from + " and " + (from + pick(30, 400, 2000));
            case 4 -> "id > " + from;
            default -> "id = " + from;
        };
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
