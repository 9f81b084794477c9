package io.coldvac.engine.name;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NameEncodingTest {
    /** Each code of each server encoding, with the server's UTF-8 for it, or a dash. */
    private static final String CODES = """
            create function utf8(code text, encoding int) returns text language plpgsql as $$ begin
                return encode(convert(decode(code, 'hex'), pg_encoding_to_char(encoding), 'UTF8'), 'hex');
                exception when others then return '-';
            end $$;
            with half as (select to_hex(x) h from generate_series(161, 254) x),
            pair as (select a.h || b.h p from half a, half b),
            code (e, c) as (
                select e, to_hex(x) from generate_series(0, 34) e, generate_series(128, 255) x
                union all select e, p from generate_series(1, 5) e, pair
                union all select e, '8e' || h from unnest('{1,5}'::int[]) e, half
                union all select e, '8f' || p from unnest('{1,5}'::int[]) e, pair
                union all select 4, '8e' || h || p from half, pair
                    where h <= 'b0' and (h = 'a2' or p like '%a1' or p like '%c4')
                union all select e, c from unnest('{0,6}'::int[]) e,
                    unnest('{c3a9,e282ac,f09f9880,f09f9280,efbfbd,eda080,c080,f4908080}'::text[]) c
                union all values (7, '81e9'), (7, '92b0a1'))
            select e, c, utf8(c, e) from code;
            """;

    @Test
    void everyCodeIsTheServersCharacterOrItsOwnBytes() {
        try (TestCluster server = TestCluster.create(Postgres.newest()).start()) {
            Map<Integer, NameEncoding> encodings = new HashMap<>();
            Set<String> names = new HashSet<>();
            List<String> wrong = new ArrayList<>();
            server.sql(CODES).lines().forEach(line -> {
                String[] row = line.split("\\|", -1);
                int number = Integer.parseInt(row[0]);
                NameEncoding encoding = encodings.computeIfAbsent(number, NameEncoding::of);
                String name = encoding.decode(HexFormat.of().parseHex(row[1]));
                String escaped = SqlName.parse("U&\"" + row[1].replaceAll("..", "\\\\x$0") + "\"")
                        .name();
                boolean converted =
                        HexFormat.of().formatHex(name.getBytes(UTF_8)).equals(row[2]);
                // Only the three largest encodings have characters that Java lacks, or two codes for one.
                boolean mayEscape = row[2].equals("-") || Set.of(1, 4, 5).contains(number);
                if (!(converted || (mayEscape && name.equals(escaped)))
                        || !encoding.stored(SqlName.parse(SqlName.quote(name)).name())
                                .equals(name)
                        || !encoding.stored(escaped).equals(name)
                        || !names.add(number + name)) {
                    wrong.add(line);
                }
            });

            assertThat(encodings).hasSize(35);
            assertThat(wrong.stream().limit(20)).isEmpty();
        }
    }
}
