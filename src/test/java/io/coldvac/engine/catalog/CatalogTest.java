package io.coldvac.engine.catalog;

import static io.coldvac.testing.Clusters.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The catalogs as we read them from the files, against what the server says of the same cluster. */
@ParameterizedClass
@MethodSource("io.coldvac.testing.Postgres#formats")
class CatalogTest {
    private static final String SCHEMA = """
            create extension bloom;
            create schema "Odd Schema"; create schema a; create schema b;
            create table "Odd Schema"."Tëst.T" (id int primary key, body text) with (fillfactor = 70, toast.vacuum_truncate = of);
            create index elsewhere on "Odd Schema"."Tëst.T" using bloom (id) with (length = 96) tablespace other;
            create table a.twice (); create table b.twice (); create table a.once (); create table a.t ();
            create table t (id int);
            insert into t values (1), (1);
            create table %1$s ();
            create unlogged table u (id int primary key, body text);
            create table p (id int primary key) partition by range (id);
            create table p1 partition of p for values from (0) to (10) partition by hash (id);
            create table p10 partition of p1 for values with (modulus 1, remainder 0) tablespace other;
            create table p2 partition of p default;
            create table parent (); create table child () inherits (parent);
            create materialized view m as select 1 as id with no data;
            create view v as select 1; create sequence s;
            create access method heap2 type table handler heap_tableam_handler;
            create table on_heap2 (id int) using heap2;
            create function own_handler(internal) returns index_am_handler language internal as 'hashhandler';
            create access method own type index handler own_handler;
            create operator class own_ops default for type int using own as operator 1 =, function 1 hashint4(int);
            create index on on_heap2 using own (id);
            create table foreign_format (id int, body text) using heap2;
            create function columnar(internal) returns table_am_handler language c as '$libdir/bloom', 'blhandler';
            create access method columnar type table handler columnar;
            update pg_class set relam = (select oid from pg_am where amname = 'columnar') where relname = 'foreign_format';
            create table granted (id int) with (autovacuum_enabled = 'N', vacuum_index_cleanup = off);
            do $$ begin for i in 1..200 loop
                execute format('create role r%%s; grant select on granted to r%%1$s', i); end loop; end $$;
            create table pglz_options (); create table lz4_options ();
            set default_toast_compression = pglz;
            alter table pglz_options set (fillfactor = '%2$s50', parallel_workers = 3);
            -- Not every build has lz4.
            select set_config(name, enumvals[cardinality(enumvals)], false) from pg_settings where name = 'default_toast_compression';
            alter table lz4_options set (fillfactor = '%2$s60', parallel_workers = 4);
            vacuum full pg_class, pg_database, pg_index, pg_proc, t;
            begin; truncate t; create index never on t (id); create table unborn (); rollback;
            begin; select from pg_class where relname = 't' for key share;
            savepoint s; alter table t set (fillfactor = 80); commit;
            create database latin encoding 'LATIN1' template template0 tablespace other;
            create database gone;
            update pg_database set datconnlimit = -2 where datname = 'gone';
            \\set ON_ERROR_STOP off
            create unique index concurrently not_ready on t (id);
            \\set ON_ERROR_STOP on
            create index invalid on t (id);
            update pg_index set indisvalid = false where indexrelid = 'invalid'::regclass;
            \\c latin
            create table "größe" (id int);
            """.formatted("n".repeat(70), " ".repeat(3000));

    private static final String DESCRIBE = """
            create function describe(c pg_class) returns text language sql as $$
                select concat_ws(' ', format('%I.%I', nspname, c.relname), pg_relation_filepath(c.oid), c.relpages,
                    c.relpersistence = 'p',
                    (select coalesce(string_agg(o, ',' order by o), '') from unnest(c.reloptions) o))
                from pg_namespace n where n.oid = c.relnamespace $$;
            select concat_ws(' ', describe(c), relfrozenxid, relminmxid, reltoastrelid, relisshared,
                (select coalesce(string_agg(describe(i) || ' ' || indisvalid, ';' order by i.oid), '')
                 from pg_index join pg_class i on i.oid = indexrelid where indrelid = c.oid and indisready)) || '.'
            from pg_class c
            where relkind in ('r', 'm', 't') and relpersistence <> 't' and relname <> 'foreign_format'
            """;

    private static TestCluster server;
    private static Map<String, List<String>> described;
    private final Postgres postgres;
    private final Cluster cluster = Clusters.open(server);

    CatalogTest(Postgres postgres) {
        this.postgres = postgres;
    }

    @BeforeParameterizedClassInvocation
    static void create(Postgres postgres) throws IOException {
        server = TestCluster.create(postgres).start();
        server.sql("create tablespace other location '" + server.newDirectory("other") + "';" + SCHEMA);
        server.crashDuring("create temp table left_behind (body text); commit; begin; truncate t; drop table a.once");
        described = Map.of(
                "postgres", server.sql(DESCRIBE).lines().toList(),
                "latin", server.sql("latin", DESCRIBE).lines().toList());
        Files.writeString(server.stop().dataDirectory().resolve("base/1/16999.citus"), "an extension's file");
    }

    @AfterParameterizedClassInvocation
    static void close() {
        server.close();
    }

    @Test
    void seesTheTablesAndIndexesThatTheServerSees() {
        assertThat(cluster.databases())
                .extracting(Database::name)
                .containsExactlyInAnyOrder("template0", "template1", "postgres", "latin");
        described.forEach((database, rows) -> assertThat(cluster.tables(cluster.database(database)))
                .map(this::describe)
                .containsExactlyInAnyOrderElementsOf(rows));
    }

    private String describe(Table table) {
        String indexes = table.indexes().stream()
                .map(index -> describe(index.file(), index.pages(), index.options()) + " " + index.valid())
                .collect(Collectors.joining(";"));
        return "%s %s %s %s %s %s."
                .formatted(
                        describe(table.file(), table.pages(), table.options()),
                        table.frozenXid(),
                        table.minMultiXact(),
                        table.toastOid(),
                        table.shared() ? "t" : "f",
                        indexes);
    }

    private String describe(RelationFile file, int pages, Map<String, String> options) {
        String path = file.locator().relativePath(cluster.control().version());
        assertThat(file.path())
                .exists()
                .satisfies(found -> assertThat(
                                Files.isSameFile(found, server.dataDirectory().resolve(path)))
                        .isTrue());
        String sorted =
                options.entrySet().stream().map(Object::toString).sorted().collect(Collectors.joining(","));
        return "%s %s %d %s %s".formatted(file.name(), path, pages, file.logged() ? "t" : "f", sorted);
    }

    @Test
    void readsOptionsInAnySpellingAndCompression() {
        assertThat(Clusters.table(cluster, "granted").booleanOption("autovacuum_enabled", true))
                .isFalse();
        assertThat(Clusters.table(cluster, "pglz_options").integerOption("fillfactor", 0))
                .isEqualTo(50);
        assertThat(Clusters.table(cluster, "lz4_options").integerOption("fillfactor", 0))
                .isEqualTo(60);
    }

    @Test
    void knowsAnIndexByItsHandler() {
        assertThat(Clusters.table(cluster, "on_heap2").indexes())
                .extracting(Index::method, Index::handler)
                .containsExactly(tuple("own", "hashhandler"));
        assertThat(Clusters.table(cluster, "\"Odd Schema\".\"Tëst.T\"").indexes())
                .extracting(Index::handler)
                .containsExactly("bthandler", "blhandler");
    }

    @Test
    void resolvesNamesAsSqlDoes() {
        assertThat(names("postgres", "T", "public.t", "once", "n".repeat(80)))
                .containsExactly("public.t", "a.once", "public." + "n".repeat(63));
        assertThat(names("postgres", "p", "p2")).containsExactlyInAnyOrder("public.p10", "public.p2");
        assertThat(names(null, "latin.pg_catalog.pg_class")).containsExactly("pg_catalog.pg_class");
        assertThat(names("postgres", "parent")).hasSize(postgres.major() >= 18 ? 2 : 1);
        assertThat(names("postgres", "u")).hasSize(2).first().isEqualTo("public.u");
        assertThat(names(null, "größe", "m", "pg_shdepend"))
                .containsExactly("public.\"größe\"", "public.m", "pg_catalog.pg_shdepend");
        assertThat(cluster.select("postgres", List.of(), false).tables()).noneMatch(Table::isToast);
    }

    @Test
    void saysWhatWasProbablyMeant() {
        assertRefused(ErrorCode.TABLE_NOT_FOUND, () -> names("postgres", "grantd"))
                .contains("public.granted?");
        assertRefused(ErrorCode.TABLE_NOT_FOUND, () -> names(null, "b.once")).contains("any database", "?");
        assertRefused(ErrorCode.TABLE_NOT_FOUND, () -> names("postgres", "unborn"));
        assertRefused(ErrorCode.AMBIGUOUS_NAME, () -> names("postgres", "twice"))
                .contains("a.twice, b.twice");
        assertRefused(ErrorCode.AMBIGUOUS_NAME, () -> names(null, "pg_class")).contains("postgres, latin");
        assertRefused(ErrorCode.NOT_A_TABLE, () -> names("postgres", "invalid")).contains("an index", "public.t");
        assertRefused(ErrorCode.INVALID_NAME, () -> names("latin", "postgres.public.t"))
                .contains("latin");
        assertRefused(ErrorCode.NOT_A_TABLE, () -> names("postgres", "v")).contains("a view");
        assertRefused(ErrorCode.DATABASE_NOT_FOUND, () -> names("postgers")).contains("postgres?");
        assertRefused(ErrorCode.DATABASE_NOT_FOUND, () -> names("gone")).contains("DROP DATABASE");
    }

    @Test
    void takesSharedCatalogsOnceAndNamesWhatItSkips() {
        Selection all = cluster.select(null, List.of(), true);
        assertThat(all.failures()).isEmpty();
        assertThat(all.tables()).map(table -> table.file().path()).doesNotHaveDuplicates();
        assertThat(all.tables())
                .filteredOn(table -> table.name().equals("pg_class"))
                .hasSize(4);
        assertThat(all.warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("public.foreign_format", "columnar"),
                        warning -> assertThat(warning).contains("database gone"),
                        warning -> assertThat(warning).contains("left_behind", "temporary"));
    }

    @Test
    void aDamagedDatabaseDoesNotHideTheOthers() throws IOException {
        try (TestCluster copy = server.copy()) {
            Cluster sound = Clusters.open(copy);
            Path pgClass = sound.files().pgClass(sound.database("latin")).path();
            Clusters.patch(pgClass, 2L * Page.BYTES + 5000, 0xDE, 0xAD, 0xBE, 0xEF);

            Selection all = Clusters.open(copy).select(null, List.of(), true);

            assertThat(all.failures())
                    .singleElement()
                    .asString()
                    .contains(
                            "database latin", "pg_class", pgClass.getFileName().toString(), "block 2", "checksum");
            assertThat(all.tables()).map(Table::name).contains("granted");
        }
    }

    @Test
    void refusesAnIndexWhoseTableIsUnknown() {
        try (TestCluster copy = server.copy().start()) {
            copy.sql("delete from pg_index where indexrelid = 'u_pkey'::regclass");
            Cluster damaged = Clusters.open(copy.stop());
            assertRefused(ErrorCode.CORRUPT_CATALOG, () -> Clusters.table(damaged, "u"))
                    .contains("u_pkey", "block");
        }
    }

    private List<String> names(@Nullable String database, String... tables) {
        return cluster.select(database, List.of(tables), true).tables().stream()
                .map(Table::qualifiedName)
                .toList();
    }
}
