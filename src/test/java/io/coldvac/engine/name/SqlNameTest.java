package io.coldvac.engine.name;

import static io.coldvac.testing.Clusters.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.error.ErrorCode;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlNameTest {
    @Test
    void foldsOnlyUnquotedAsciiLetters() {
        assertThat(SqlName.parse("Orders")).isEqualTo(new SqlName(null, null, "orders"));
        assertThat(SqlName.parse(" Sales . TËST ")).isEqualTo(new SqlName(null, "sales", "tËst"));
        assertThat(SqlName.parse("\"Odd Schema\".\"a.\"\"B\"")).isEqualTo(new SqlName(null, "Odd Schema", "a.\"B"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "a.", ".a", "a..b", "a.b.c.d", "\"a", "\"\"", "a b", "a\"b\"", "\"a\"b"})
    void refusesWhatSqlWould(String text) {
        assertRefused(ErrorCode.INVALID_NAME, () -> SqlName.parse(text)).contains("as in SQL");
    }

    @Test
    void refusesAHugeNameWithoutRepeatingIt() {
        assertRefused(ErrorCode.INVALID_NAME, () -> SqlName.parse("x".repeat(1 << 20)))
                .hasSizeLessThan(300);
    }

    @Test
    void readsBackWhatItQuotes() {
        Random random = new Random(1);
        String alphabet = "aZ_1 .\"'é\n$";
        for (int round = 0; round < 2000; round++) {
            StringBuilder name = new StringBuilder();
            random.ints(1 + random.nextInt(6), 0, alphabet.length()).forEach(at -> name.append(alphabet.charAt(at)));
            SqlName original = new SqlName(null, name.toString(), name.reverse().toString());
            assertThat(SqlName.parse(original.toString())).isEqualTo(original);
        }
    }

    @Test
    void quotesTheKeywordsThatTheServerQuotes() {
        try (TestCluster cluster = TestCluster.create(Postgres.newest()).start()) {
            List<String> quoted = cluster.sql("select quote_ident(word) from pg_get_keywords()")
                    .lines()
                    .toList();
            assertThat(quoted)
                    .hasSizeGreaterThan(400)
                    .allSatisfy(word ->
                            assertThat(SqlName.quote(word.replace("\"", ""))).isEqualTo(word));
        }
    }
}
