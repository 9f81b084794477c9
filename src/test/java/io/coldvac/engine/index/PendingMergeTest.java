package io.coldvac.engine.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.tid.TidMap;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Rewrites of GIN indexes whose pending lists are full of keys that their trees lack. */
class PendingMergeTest {
    private static final String SCRIPT = """
            create table docs (id int, ints int[], longs int8[], shorts int2[], tags text[], ids uuid[],
                body jsonb, words tsvector, numbers numeric[], long_words text[], floats float8[], spans interval[], oids oid[],
                posix text[] collate "POSIX", addresses inet[]);
            create function fill(int, int, int) returns void language sql as $$
                insert into docs select g,
                    case when g % 41 = 0 then null when g % 43 = 0 then '{}' else array[g, -g * 300, nullif(g % 7, 0)] end,
                    array[(g - 700) * 5000000000], case when g % 11 > 0 then array[(700 - g) * 9] end,
                    array[repeat('é', g % 90) || g, repeat('t', g % 5)], array[md5(g::text)::uuid],
                    jsonb_build_object('k' || g % 30, g, 'name', md5(g::text)), to_tsvector('simple', 'all w' || g),
                    array[round((g - 900) * 1.25, 2), (g % 50 - 25) * 10::numeric ^ (g % 9 * 70 - 280),
                        ('{NaN, Infinity, -Infinity}'::numeric[])[g % 3 + 1]],
                    array[repeat('z', 900) || g], array[(g - 900) / 7.0, ('{NaN, Infinity, -Infinity}'::float8[])[g % 3 + 1]],
                    array[make_interval(0, g % 5 - 2, 0, g % 7 * -9, secs => g)], array[(g - 900)::oid],
                    array[chr(65 + g % 58) || g], array['10.0.0.0'::inet + g]
                from generate_series($1, $2, $3) g $$;
            create index from_empty on docs using gin (ints);
            select fill(1, 1500, 3);
            create index several on docs using gin (ints, longs, shorts, tags, ids);
            create index on docs using gin (tags);
            create index on docs using gin (body);
            create index on docs using gin (body jsonb_path_ops);
            create index on docs using gin (words);
            create extension if not exists pg_trgm;
            create index on docs using gin (md5(id::text) gin_trgm_ops);
            create index unknown_order on docs using gin (addresses);
            create index on docs using gin (floats, spans, oids, posix);
            create index on docs using gin (numbers);
            create index compressed_keys on docs using gin (long_words);
            select fill(2, 1800, 3), fill(3, 1800, 3);
            delete from docs where id % 4 = 0;
            """;

    /** Each row is looked up by its own keys, which misses a key that is out of place. */
    private static final String LOOKUPS = Stream.of(
                    "ints @> array[d.id, -d.id * 300]",
                    "longs @> d.longs",
                    "shorts @> d.shorts",
                    "tags @> d.tags",
                    "ids @> d.ids and e.ints && d.ints[1:1]",
                    "numbers @> d.numbers[1:1]",
                    "numbers @> d.numbers[2:3]",
                    "floats @> d.floats",
                    "spans @> d.spans",
                    "oids @> d.oids",
                    "posix @> d.posix",
                    "long_words @> d.long_words",
                    "body @> d.body",
                    "words @@ ('w' || d.id)::tsquery")
            .map("select count(*), sum((select sum(id) from docs e where e.%s)) from docs d;\n"::formatted)
            .collect(Collectors.joining("", "set enable_seqscan = off; set jit = off;", """
                    select count(*) from docs where ints @> '{}';
                    select count(*) from docs where ints <@ '{}';
                    select count(*) from docs where body ? 'k7';
                    select count(*) from generate_series(1, 300) g, docs where md5(id::text) like md5(g::text);
                    select count(*) from docs where addresses && '{10.0.0.1, 10.0.0.2}';
                    """));

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void newKeysJoinTheTreeWhereTheirOrderIsKnown(Postgres postgres) throws IOException {
        try (TestCluster bloated = TestCluster.create(postgres, true)) {
            bloated.start().sql(SCRIPT);
            try (TestCluster shrunk = bloated.stop().copy().start()) {
                TidMap map = ServerChecks.vacuumFull(shrunk, "docs");
                List<String> indexes = shrunk.sql("select indexname from pg_indexes where tablename = 'docs'")
                        .lines()
                        .toList();
                String expected = shrunk.sql(LOOKUPS);
                shrunk.stop();
                for (String index : indexes) {
                    StoredIndex rebuilt = new StoredIndex(shrunk, index);
                    long rebuiltBytes = rebuilt.bytes().length;
                    new StoredIndex(bloated, index).rewrite(map, rebuilt);
                    boolean stays = index.equals("unknown_order");
                    StoredIndex ours = new StoredIndex(shrunk, index);
                    assertThat(ours.read().figure("pending_tuples") > 0)
                            .as(index)
                            .isEqualTo(stays);
                    if (!stays) {
                        assertThat((double) ours.bytes().length).as(index).isLessThanOrEqualTo(1.15 * rebuiltBytes);
                    }
                }
                assertThat(shrunk.start().sql(LOOKUPS)).isEqualTo(expected);
            }
        }
    }
}
