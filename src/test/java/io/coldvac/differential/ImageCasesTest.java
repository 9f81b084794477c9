package io.coldvac.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Jobs over whole databases and images, and what stands in their way. */
class ImageCasesTest {
    private static final String VERSIONS = "io.coldvac.testing.Postgres#tested";

    private static final String TWO_TABLES = """
            create table a (id int primary key); create table b (id int primary key);
            insert into a select generate_series(1, 5000); insert into b select * from a;
            delete from a where id % 2 = 0; delete from b where id % 2 = 0;
            """;

    private static final String OLDEST_AGE = "select max(age(datfrozenxid)) from pg_database where datconnlimit <> -2";

    private static VacuumOptions.Builder freeze() {
        return VacuumOptions.builder().freeze(true);
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void aWholeImageWithEveryKindOfRelation(Postgres postgres) throws IOException {
        try (TestCluster cluster = TestCluster.create(postgres).start()) {
            cluster.sql("create tablespace other location '" + cluster.newDirectory("other") + "'");
            cluster.sql("""
                    create table p (id int primary key, body text) partition by hash (id);
                    create table p0 partition of p for values with (modulus 2, remainder 0) tablespace other;
                    create table "P ï" partition of p for values with (modulus 2, remainder 1) with (vacuum_truncate = off);
                    insert into p select g, md5(g::text) from generate_series(1, 4000) g;
                    create materialized view m as select * from p; create unique index on m (id) tablespace other;
                    vacuum full pg_class, pg_database, pg_attribute, p0;
                    do $$ begin for i in 1..40 loop
                        execute format('create table scrap%1$s (id serial primary key, t text); create role r%1$s;
                                        drop table scrap%1$s; drop role r%1$s', i); end loop; end $$;
                    delete from p where id % 3 = 0 or id > 3000;
                    refresh materialized view concurrently m;
                    create database second tablespace other encoding 'LATIN1' template template0;
                    create database gone; update pg_database set datconnlimit = -2 where datname = 'gone';
                    """);
            cluster.sql("second", TWO_TABLES);
            cluster.crashDuring("create temp table left_behind (body text); commit; begin; truncate p");
            cluster.sql("""
                    create unlogged table u as select generate_series(1, 3000) id; create index on u (id);
                    delete from u where id % 2 = 0""");
            cluster.setNextXid(1_000_000);
            Path stray = Files.writeString(cluster.dataDirectory().resolve("base/1/extension.state"), "not ours");

            VacuumResult result = Comparison.of(cluster)
                    .wholeImage()
                    .options(freeze())
                    .probes(
                            "select * from p where id > 0",
                            "select * from m where id > 0",
                            "select * from u where id > 0")
                    .refill("insert into p select g, 'new' from generate_series(5000, 8000) g;"
                            + "insert into u select generate_series(5000, 8000)")
                    .run();

            assertThat(result.relations())
                    .map(RelationResult::database)
                    .contains("template0", "second")
                    .doesNotContain("gone");
            assertThat(String.join("\n", result.warnings())).contains("left_behind", "gone");
            assertThat(Integer.parseInt(cluster.sql(OLDEST_AGE))).isLessThan(1000);
            assertThat(stray).hasContent("not ours");
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void pgAmcheckPassesAFrozenPgbenchImage(Postgres postgres) {
        try (TestCluster cluster = TestCluster.create(postgres).start()) {
            cluster.tool("pgbench", "-i", "-q");
            cluster.tool("pgbench", "-n", "-c", 4, "-t", 250, "--random-seed=1");

            Comparison.of(cluster)
                    .wholeImage()
                    .options(freeze())
                    .probes("select aid from pgbench_accounts where aid < 5000")
                    .run();

            cluster.sql("alter database template0 allow_connections true");
            assertThat(cluster.tool("pg_amcheck", "--all", "--install-missing", "--heapallindexed"))
                    .isEmpty();
        }
    }

    @Test
    void aClusterThatCameThroughPgUpgrade() {
        try (TestCluster old = TestCluster.create(Postgres.oldest()).start();
                TestCluster upgraded = TestCluster.create(Postgres.newest())) {
            old.sql(TWO_TABLES + """
                    create table c (id int, k int, body text); create index on c using hash (k);
                    insert into c select g, g % 10, case when g % 100 = 0 then repeat(md5(g::text), 9000) end
                    from generate_series(1, 3000) g;
                    begin; select from c for key share; savepoint s; update c set id = -id where id % 4 = 0; commit;
                    select lo_from_bytea(0, 'a large object')""");
            upgraded.tool(
                    "pg_upgrade",
                    "-b",
                    old.postgres().binDirectory(),
                    "-d",
                    old.stop().dataDirectory(),
                    "-D",
                    upgraded.dataDirectory(),
                    "-s",
                    upgraded.directory(),
                    "--no-sync");

            VacuumResult result = Comparison.of(upgraded)
                    .wholeImage()
                    .options(freeze())
                    .probes("select * from a where id > 0", "select * from c where k = 4")
                    .refill("insert into a select generate_series(6000, 9000); insert into c select id, 4 from a")
                    .run();

            assertThat(relation(result, "public.c").deadItemsRemoved()).isEqualTo(750);
        }
    }

    @Test
    void anUnknownIndexKeepsItsTablesDeadItems() {
        try (TestCluster cluster = TestCluster.create(Postgres.withPgvector()).start()) {
            String fill = "insert into v select g, array[g, g %% 17, g %% 5] from generate_series(%d, %d) g;";
            cluster.sql("create extension vector; create table v (id int primary key, e vector(3));"
                    + fill.formatted(1, 600) + "create operator class own for type vector using hnsw as"
                    + " operator 1 <-> (vector, vector) for order by float_ops, function 1 l2_distance(vector, vector);"
                    + "create index near on v using hnsw (e own);"
                    + "delete from v where id % 2 = 0");

            VacuumResult result = Engine.vacuum(cluster.stop(), freeze().build(), "postgres", "v");

            RelationResult table = relation(result, "public.v");
            assertThat(table.deadItemsKept()).isEqualTo(300);
            assertThat(table.frozenXidAfter()).isGreaterThan(table.frozenXidBefore());
            assertThat(String.join("\n", result.warnings())).contains("public.v", "hnsw", "vector:l2_distance");
            String nearest = "set enable_seqscan = off; select id from v order by e <-> '[100,15,0]' limit 5";
            String before = cluster.start().sql(nearest);
            assertThat(cluster.sql(fill.formatted(5001, 5600) + nearest))
                    .isEqualTo(before)
                    .hasLineCount(5);
            assertThat(cluster.sql(Checks.EXTENSIONS + "vacuum v;" + Checks.SOUNDNESS))
                    .isEmpty();
        }
    }

    @Test
    void anotherTableAccessMethodHoldsDatfrozenxidBack() {
        try (TestCluster cluster = TestCluster.create(Postgres.newest()).start()) {
            // No other table access method ships with PostgreSQL, and the server never calls this one.
            cluster.sql("""
                    create table other (id int);
                    create function columnar(internal) returns table_am_handler language c as '$libdir/bloom', 'blhandler';
                    create access method columnar type table handler columnar;
                    update pg_class set relam = (select oid from pg_am where amname = 'columnar') where relname = 'other'""");

            VacuumResult result = Engine.vacuum(cluster.stop().setNextXid(1_000_000), freeze().build(), null);

            assertThat(String.join("\n", result.warnings())).contains("public.other", "columnar");
            assertThat(cluster.start().sql("""
                    select datname, age(datfrozenxid) - age(relfrozenxid) from pg_database, pg_class
                    where relname = 'other' and age(datfrozenxid) > 1000""")).isEqualTo("postgres|1");
        }
    }

    @Test
    void aDamagedTableFailsAloneAndKeepsItsBytes() throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest()).start()) {
            String file = cluster.sql(TWO_TABLES + "select pg_relation_filepath('a')");
            Path heap = cluster.stop().dataDirectory().resolve(file);
            byte[] bytes = Files.readAllBytes(heap);
            bytes[3 * Page.BYTES + 5000] ^= 1;
            Files.write(heap, bytes);

            VacuumResult result = vacuumAllowingFailures(cluster);

            assertThat(result.failures()).singleElement().asString().contains("public.a", file, "block 3", "checksum");
            assertThat(relation(result, "public.b").deadItemsRemoved()).isEqualTo(2500);
            assertThat(Arrays.copyOfRange(Files.readAllBytes(heap), 3 * Page.BYTES, 4 * Page.BYTES))
                    .isEqualTo(Arrays.copyOfRange(bytes, 3 * Page.BYTES, 4 * Page.BYTES));
            assertThat(cluster.start().sql(Checks.DATABASE_LIMITS + "; select count(*) from b"))
                    .isEqualTo("2500");
        }
    }

    @Test
    void aFileThatABackupSharesIsNotWritten() throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest()).start()) {
            String file = cluster.sql(TWO_TABLES + "select pg_relation_filepath('a_pkey')");
            Path backup = Files.createLink(
                    cluster.directory().resolve("backup"),
                    cluster.stop().dataDirectory().resolve(file));
            byte[] before = Files.readAllBytes(backup);

            VacuumResult result = vacuumAllowingFailures(cluster);

            assertThat(result.failures())
                    .extracting(ColdvacException::code)
                    .containsExactly(ErrorCode.HARD_LINKED_FILE);
            assertThat(backup).hasBinaryContent(before);
            assertThat(cluster.start().sql(Checks.EXTENSIONS + Checks.SOUNDNESS))
                    .isEmpty();
        }
    }

    private static VacuumResult vacuumAllowingFailures(TestCluster cluster) {
        return Engine.attempt(cluster, freeze().build(), new JobControl(), "postgres");
    }

    private static RelationResult relation(VacuumResult result, String name) {
        return result.relations().stream()
                .filter(table -> table.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
