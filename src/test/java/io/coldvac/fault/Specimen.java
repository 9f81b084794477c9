package io.coldvac.fault;

import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** A small cluster, made once for each version, that gives every part of the engine something to do. */
public final class Specimen {
    /** In database {@code postgres}. All have dead rows, and all but {@code settled} have never been vacuumed. */
    public static final List<String> TABLES = List.of(
            "with_btree",
            "with_hash",
            "with_gin",
            "with_gist",
            "with_spgist",
            "with_bloom",
            "churned",
            "unlogged_rows",
            "toasted",
            "settled");

    private static final String SCRIPT = """
            create extension amcheck;
            create extension bloom;
            create extension pgstattuple;
            create extension pg_visibility;

            -- Long keys make a tree of three levels from few rows.
            create table with_btree (id int, k text collate "C");
            alter table with_btree alter k set storage plain;
            insert into with_btree select g, (select string_agg(md5(s::text), '') from generate_series(1, 20) s) || 1000 + g
                from generate_series(1, 300) g;
            create index on with_btree (k);
            create index on with_btree ((id % 3));
            delete from with_btree where id between 40 and 200 or id % 7 = 0 or id > 280;

            create table with_hash (id int, k int);
            create index on with_hash using hash (k);
            insert into with_hash select g, g % 3 from generate_series(1, 3000) g;
            delete from with_hash where id % 4 <> 0 or id > 2500;

            -- A posting tree of several leaves, inline lists and a pending list.
            create table with_gin (id int, k int[]);
            insert into with_gin select g, case when g % 50 = 0 then array[0, g] else array[0] end from generate_series(1, 18000) g;
            create index on with_gin using gin (k);
            insert into with_gin select g, array[0, g] from generate_series(18001, 18500) g;
            delete from with_gin where id between 3000 and 17000 or id % 9 = 0 or id between 18050 and 18450;

            create table with_gist (id int, k point);
            insert into with_gist select g, point(g, g % 17) from generate_series(1, 1500) g;
            create index on with_gist using gist (k);
            delete from with_gist where id between 200 and 1100 or id % 5 = 0;

            create table with_spgist (id int, k point);
            create index on with_spgist using spgist (k);
            insert into with_spgist select g, case when g % 40 > 0 then point(g, g % 17) end from generate_series(1, 1200) g;
            delete from with_spgist where id between 200 and 800 or id % 3 = 0;

            create table with_bloom (id int, k int);
            insert into with_bloom select g, g % 100 from generate_series(1, 2000) g;
            create index on with_bloom using bloom (k);
            create index on with_bloom using brin (id);
            delete from with_bloom where id between 400 and 1300 or id % 3 = 0;

            -- HOT chains, redirects, aborted work and multixacts.
            create table churned (id int primary key, k int) with (fillfactor = 50);
            insert into churned select g, 0 from generate_series(1, 1200) g;
            update churned set k = k + 1 where id % 2 = 0;
            update churned set k = k + 1 where id % 4 = 0;
            -- Within one transaction, no statement can prune what the ones before it left.
            begin;
            select count(*) from (select from churned where id % 11 = 0 for key share) locked;
            savepoint s;
            update churned set k = k + 1 where id % 22 = 0;
            update churned set id = -id where id % 13 = 0;
            delete from churned where id % 7 = 0;
            savepoint undone;
            update churned set k = -1 where id % 5 = 0;
            insert into churned values (0, 0);
            rollback to undone;
            commit;

            create unlogged table unlogged_rows (id int primary key, k text);
            insert into unlogged_rows select g, repeat('x', 40) from generate_series(1, 2000) g;
            delete from unlogged_rows where id % 3 = 0 or id between 300 and 1200 or id > 1600;

            create table toasted (id int, k text);
            alter table toasted alter k set storage external;
            insert into toasted select g, repeat(md5(g::text), 150) from generate_series(1, 20) g;
            delete from toasted where id % 2 = 0;

            -- Maps that already exist, with bits set.
            create table settled (id int primary key, k int);
            insert into settled select g, g from generate_series(1, 3000) g;
            vacuum freeze settled;
            delete from settled where id between 1000 and 1100 or id > 2400;
            """;

    private static final String FILES = """
            select c.relname, pg_relation_filepath(c.oid), coalesce(i.indrelid, c.oid)::regclass from pg_class c
            left join pg_index i on i.indexrelid = c.oid where pg_relation_filepath(c.oid) is not null order by 1
            """;

    private static final Map<Postgres, Specimen> MADE = new ConcurrentHashMap<>();

    /** A table or index, with the table that it belongs to. */
    record Relation(String name, String file, String table) {}

    private final TestCluster cluster;
    private final SimulatedStorage storage;
    private final SimulatedStorage segmented;
    private final List<Relation> relations;
    private final String rows;

    private Specimen(Postgres postgres) {
        // The oldest version goes without checksums, which would otherwise give away every torn page at once.
        String[] small = {"--wal-segsize=1", "--data-checksums"};
        boolean plain = postgres.major() == Postgres.OLDEST;
        this.cluster = TestCluster.initdb(postgres, plain ? new String[] {small[0]} : small)
                .configure("min_wal_size = 2MB", "max_wal_size = 4MB")
                .start();
        cluster.sql(SCRIPT);
        this.relations = cluster.sql(FILES)
                .lines()
                .map(line -> line.split("\\|", -1))
                .map(columns -> new Relation(columns[0], columns[1], columns[2]))
                .toList();
        this.storage = SimulatedStorage.load(cluster.stop().dataDirectory());
        this.segmented = Segmenter.split(
                storage.copy(), relations.stream().map(Relation::file).toList());
        // Reading sets hint bits and prunes, so it is done on a copy.
        try (TestCluster reader = cluster.copy().start()) {
            this.rows = rowsOf(reader);
        }
    }

    public static Specimen of(Postgres postgres) {
        return MADE.computeIfAbsent(postgres, Specimen::new);
    }

    /** A digest of every row of {@link #TABLES}, as PostgreSQL reads them. */
    static String rowsOf(TestCluster running) {
        return running.sql(TABLES.stream()
                .map(table ->
                        "select '%s', count(*), md5(string_agg(t::text, '' order by id)) from %1$s t;".formatted(table))
                .collect(Collectors.joining("\n")));
    }

    /** A real copy, stopped, for the caller to close. */
    public TestCluster cluster() {
        return cluster.copy();
    }

    /** A simulated copy. */
    public SimulatedStorage storage() {
        return storage.copy();
    }

    /** A simulated copy whose database {@code postgres} lies in tiny segments. PostgreSQL cannot start on it. */
    SimulatedStorage segmented() {
        return segmented.copy();
    }

    /** The path of a relation's main fork within the data directory. */
    public String file(String relation) {
        return relations.stream()
                .filter(found -> found.name().equals(relation))
                .findFirst()
                .orElseThrow()
                .file();
    }

    /** Those of {@link #TABLES}. */
    List<Relation> indexes() {
        return relations.stream()
                .filter(found -> TABLES.contains(found.table()) && !found.name().equals(found.table()))
                .toList();
    }

    String rows() {
        return rows;
    }

    Postgres postgres() {
        return cluster.postgres();
    }
}
