package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.format.Lsns;
import io.coldvac.testing.Counters;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.SqlSession;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StandbyTest {
    private static final String VERSIONS = "io.coldvac.testing.Postgres#formats";
    private static final String TABLES = """
            create table t as select generate_series(1, 5000) id;
            create table other as select 1 id;
            """;
    private static final String SNAPSHOT = "begin isolation level repeatable read; select count(*) from ";
    private static final String DELETE = "delete from t where id > 2000";
    private static final String HELD_LOCKS = "select count(*) from pg_locks where mode = 'AccessExclusiveLock'";
    /** A hash of each page of the table and its indexes that the job wrote. Checksums are set only on the way out. */
    private static final String PAGES = """
            select relname, fork, count(*), md5(string_agg(md5(overlay(page placing '\\x0000' from 9)), '' order by block))
            from pg_class, unnest(array['main', 'vm']) fork,
                generate_series(0, pg_relation_size(oid, fork) / 8192 - 1) block,
                get_raw_page(relname, fork, block) page
            where relname like 'item%' and (page_header(page)).lsn > :'start' group by 1, 2 order by 1, 2""";

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void aStandbyFollowsAVacuumOfTheWholeCluster(Postgres postgres) {
        try (TestCluster primary = Replicas.primary(postgres).start()) {
            primary.sql("create extension pageinspect;" + Shop.CREATE);
            try (TestCluster standby = Replicas.standby(primary)) {
                String rows = primary.sql(Shop.CHURN + Shop.ROWS);
                List<WalDump.Entry> records = Replicas.vacuum(primary, null);
                Replicas.catchUp(standby, primary);

                String pages = "\\set start " + Lsns.format(records.getFirst().lsn()) + "\n" + PAGES;
                assertThat(standby.sql(pages)).hasLineCount(8).isEqualTo(primary.sql(pages));
                String sizes = "select relname, pg_relation_size(oid), relpages, relfrozenxid from pg_class"
                        + " where relpersistence = 'p' order by 1";
                assertThat(standby.sql(sizes)).isEqualTo(primary.sql(sizes));
                assertThat(standby.sql(HELD_LOCKS)).isEqualTo("0");
                assertCatalogsAreLockedOnlyToBeTruncated(records);
                String draft = primary.sql("select pg_relation_filenode('draft')");
                assertThat(records).noneMatch(record -> record.details().contains("/" + draft + " "));

                standby.sql("select pg_promote()");
                Shop.assertSound(standby, rows);
            }
        }
    }

    private static void assertCatalogsAreLockedOnlyToBeTruncated(List<WalDump.Entry> records) {
        List<Integer> catalogLocks = IntStream.range(0, records.size())
                .filter(i -> records.get(i).kind().equals("Standby/LOCK")
                        && records.get(i).details().matches(".* rel \\d{4}\\s*"))
                .boxed()
                .toList();
        assertThat(catalogLocks)
                .isNotEmpty()
                .allSatisfy(i -> assertThat(records.subList(i + 1, i + 3))
                        .extracting(WalDump.Entry::kind)
                        .containsExactly("Storage/TRUNCATE", "Standby/RUNNING_XACTS"));
        assertThat(records).anyMatch(record -> record.kind().startsWith("Heap2/PRUNE"));
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void onlyReadersThatTheJobCouldMisleadAreCancelled(Postgres postgres) {
        try (TestCluster primary = Replicas.primary(postgres).start()) {
            primary.sql(TABLES);
            try (TestCluster standby = Replicas.standby(primary);
                    SqlSession oldReader = standby.session();
                    SqlSession oldSnapshot = standby.session();
                    SqlSession elsewhere = standby.session();
                    SqlSession scanner = standby.session();
                    SqlSession newSnapshot = standby.session()) {
                assertThat(oldReader.sql(SNAPSHOT + "t")).isEqualTo("5000");
                oldSnapshot.sql(SNAPSHOT + "other");
                String classes = elsewhere.sql("\\connect template1\n" + SNAPSHOT + "pg_class");
                primary.sql(DELETE);
                Replicas.catchUp(standby, primary);
                scanner.sql("begin; declare scan cursor for select * from t; fetch 10 from scan");
                newSnapshot.sql("explain select * from t;" + SNAPSHOT + "other");

                Replicas.vacuum(primary, "postgres", "t");
                Replicas.catchUp(standby, primary);

                for (SqlSession cancelled : List.of(oldReader, oldSnapshot, scanner)) {
                    assertThatThrownBy(() -> cancelled.sql("select count(*) from t"))
                            .hasMessageContaining("conflict with recovery");
                }
                assertThat(newSnapshot.sql("select count(*) from t")).isEqualTo("2000");
                assertThat(newSnapshot.sql("explain select * from t")).contains("rows=2000 ");
                assertThat(elsewhere.sql("select count(*) from pg_class")).isEqualTo(classes);
                assertThat(standby.sql(HELD_LOCKS)).isEqualTo("0");
            }
        }
    }

    /** Here the session's snapshot is new enough, and no lock is taken: only the page's pin stands in the way. */
    @ParameterizedTest
    @MethodSource(VERSIONS)
    void aCatalogPageIsNotReplacedUnderAScan(Postgres postgres) {
        try (TestCluster primary = Replicas.primary(postgres).start()) {
            primary.sql("""
                    select lo_from_bytea(g, 'x') from generate_series(1, 20) g;
                    select lo_unlink(g) from generate_series(1, 10) g""");
            try (TestCluster standby = Replicas.standby(primary);
                    SqlSession scanner = standby.session()) {
                scanner.sql("begin; declare scan cursor for select * from pg_largeobject; fetch 1 from scan");

                assertThat(Replicas.vacuum(primary, "postgres", "pg_catalog.pg_largeobject"))
                        .noneMatch(record -> record.kind().equals("Standby/LOCK"));
                Replicas.catchUp(standby, primary);

                assertThatThrownBy(() -> scanner.sql("fetch 1 from scan")).hasMessageContaining("buffer pin");
            }
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void feedbackThroughASlotKeepsTheRowsOfAnOldSnapshot(Postgres postgres) {
        try (TestCluster primary = Replicas.primary(postgres).start()) {
            primary.sql(TABLES + "select pg_create_physical_replication_slot('standby')");
            try (TestCluster standby =
                            Replicas.standby(primary, "primary_slot_name = standby", "hot_standby_feedback = on");
                    SqlSession reader = standby.session()) {
                reader.sql(SNAPSHOT + "other");
                Replicas.awaitTrue(primary, "select xmin is not null from pg_replication_slots");
                primary.sql(DELETE);

                Replicas.vacuum(primary, "postgres", "t");
                Replicas.catchUp(standby, primary);

                assertThat(reader.sql("select count(*) from t")).isEqualTo("5000");
            }
        }
    }

    /** The job's own transaction is the first on a page of pg_xact and of pg_commit_ts, and neither page exists. */
    @ParameterizedTest
    @MethodSource(VERSIONS)
    void theJobsTransactionMayStartAStatusPage(Postgres postgres) throws IOException {
        int xid = 32_768 * 819;
        try (TestCluster primary = Replicas.primary(postgres, "track_commit_timestamp = on")) {
            primary.setNextXid(xid - 20);
            try (FileChannel xact = FileChannel.open(
                    primary.dataDirectory().resolve("pg_xact/%04X".formatted(xid >> 20)), StandardOpenOption.WRITE)) {
                xact.truncate((xid & 0xFFFFF) / 4);
            }
            primary.start().sql(TABLES + DELETE);
            try (TestCluster standby = Replicas.standby(primary)) {
                useUpXidsBefore(xid, primary);

                assertThat(Replicas.vacuum(primary, "postgres", "t"))
                        .extracting(WalDump.Entry::kind)
                        .containsSubsequence("CLOG/ZEROPAGE", "CommitTs/ZEROPAGE", "Standby/LOCK");
                assertThat(primary.sql("insert into t values (0) returning xmin"))
                        .isEqualTo(String.valueOf(xid + 1));
                Replicas.catchUp(standby, primary);

                String query = "select count(*), max(pg_xact_commit_timestamp(xmin)) from t";
                assertThat(standby.sql(query)).startsWith("2001|2").isEqualTo(primary.sql(query));
                assertThat(primary.log() + standby.log())
                        .doesNotContain("could not access status", "reading as zeroes");
            }
        }
    }

    /** The first job takes the last id of an epoch, and the second job the first id of the next. */
    @ParameterizedTest
    @MethodSource(VERSIONS)
    void theJobsTransactionMayWrapTheCounter(Postgres postgres) {
        try (TestCluster primary = Counters.nearWraparound(postgres, 40).start()) {
            primary.sql(TABLES + DELETE);
            try (TestCluster standby = Replicas.standby(primary)) {
                useUpXidsBefore(0xFFFF_FFFFL, primary);
                Replicas.vacuum(primary, "postgres", "t");
                Replicas.catchUp(standby, primary);
                standby.sql("select pg_promote()");
                Replicas.vacuum(primary, "postgres", "other");

                String insert = "insert into t values (0) returning xmin; select count(*) from t";
                assertThat(standby.sql(insert)).isEqualTo("3\n2001");
                assertThat(primary.sql(insert)).isEqualTo("4\n2001");
            }
        }
    }

    private static void useUpXidsBefore(long xid, TestCluster primary) {
        long next = Long.parseLong(primary.sql("select pg_current_xact_id()")) + 1;
        primary.sql("select pg_current_xact_id();".repeat((int) (xid - next)));
    }
}
