package io.coldvac.engine.xact;

import static io.coldvac.testing.Clusters.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Xids;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Counters;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TransactionStatusTest {
    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#formats")
    void agreesWithTheServerAcrossEveryWraparound(Postgres postgres) throws IOException {
        try (TestCluster server = Counters.nearWraparound(postgres, 40).start()) {
            StringBuilder history = new StringBuilder(
                    "create extension pageinspect; create table t as select generate_series(1, 100) id, 0 v;");
            for (int id = 1; id <= 100; id++) {
                history.append(
                        "begin; select from t where id = %1$d for key share; savepoint s; %2$s where id = %1$d%3$s; %4$s;"
                                .formatted(
                                        id,
                                        id % 5 == 0 ? "select from t" : "update t set v = 1",
                                        id % 5 == 0 ? " for update" : "",
                                        id % 3 == 0 ? "rollback" : "commit"));
            }
            server.sql(history.toString());
            server.crashDuring("insert into t values (0, 0)");
            List<String> multiXacts = server.sql("""
                    select m, coalesce((select xid::text from pg_get_multixact_members(m::text::xid) where mode in ('nokeyupd', 'upd')), '0')
                    from (select g % 4294967296 m from generate_series(4294967296 - 40, 4294967296 + 50) g) g where m <> 0""").lines().toList();
            List<String> xids = server.sql("""
                    select x % 4294967296, pg_xact_status(x::text::xid8) = 'committed'
                    from generate_series(4294967296 - 40, txid_current() - 1) x where x % 4294967296 > 2""").lines().toList();
            TransactionStatus.Reader reader =
                    Clusters.open(server.stop()).transactions().reader();

            assertThat(xids)
                    .hasSizeGreaterThan(200)
                    .allSatisfy(row -> assertThat(row).endsWith(reader.isCommitted(id(row)) ? "t" : "f"));
            assertThat(multiXacts)
                    .hasSize(90)
                    .allSatisfy(row -> assertThat(row).endsWith("|" + Xids.toString(reader.updater(id(row)))));
            assertThatThrownBy(() -> reader.updater(5000)).isInstanceOf(CorruptPageException.class);

            Files.delete(server.dataDirectory().resolve("pg_xact/0FFF"));
            String members = Counters.membersFile(postgres, (1L << 32) - 40);
            Files.write(server.dataDirectory().resolve(members), new byte[0]);
            TransactionStatus.Reader bereft =
                    Clusters.open(server).transactions().reader();
            assertRefused(ErrorCode.TRANSACTION_STATUS_MISSING, () -> bereft.isCommitted(-5))
                    .contains("pg_xact/0FFF");
            assertRefused(ErrorCode.TRANSACTION_STATUS_MISSING, () -> bereft.updater(-40))
                    .contains(members);
        }
    }

    private static int id(String row) {
        return Integer.parseUnsignedInt(row.substring(0, row.indexOf('|')));
    }
}
