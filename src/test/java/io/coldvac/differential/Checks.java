package io.coldvac.differential;

/** The queries by which a server reports on its own files. */
final class Checks {
    static final String EXTENSIONS = """
            set client_min_messages = warning;
            create extension if not exists amcheck;
            create extension if not exists pageinspect;
            create extension if not exists pg_visibility;
            """;

    /** A line for each index, with a digest of its pairs of key and heap TID. */
    static final String INDEX_ENTRIES = """
            with pages as materialized (
                select c.oid::regclass::text as name, relam, b::int
                from pg_class c join pg_index on indexrelid = c.oid,
                     generate_series(1, pg_relation_size(c.oid) / 8192 - 1) b
                where relam in (403, 405) and relkind = 'i' and relpersistence <> 't' and indisready and c.oid >= 16384),
            leaves as materialized (
                select name, b, s.btpo_next from pages, bt_page_stats(name, b) s where relam = 403 and s.type = 'l'),
            buckets as materialized (
                select name, b from pages
                where case when relam = 405 then hash_page_type(get_raw_page(name, b)) in ('bucket', 'overflow') end),
            entries as (
                select name, i.data || tid::text as entry
                from leaves, bt_page_items(name, b) i, unnest(coalesce(i.tids, array[i.htid])) tid
                where i.itemoffset > 1 or btpo_next = 0
                union all
                select name, i.data || i.ctid::text from buckets, hash_page_items(get_raw_page(name, b)) i)
            select name, count(distinct entry), sum(distinct hashtextextended(entry, 0)) from entries group by 1 order by 1;
            """;

    /** A line for each fault. A damaged btree raises an error instead. */
    static final String SOUNDNESS = """
            with heaps as materialized (
                select oid::regclass as heap from pg_class
                where relam = 2 and relkind in ('r', 'm', 't') and relpersistence <> 't' and (oid >= 16384 or oid in (1259, 1262)))
            select concat_ws(' ', heap, blkno, offnum, msg) from heaps, verify_heapam(heap, check_toast => true)
            union all select heap || ' is wrongly all-visible at ' || t from heaps, pg_check_visible(heap) t
            union all select heap || ' is wrongly all-frozen at ' || t from heaps, pg_check_frozen(heap) t
            union all select heap || ' has a map bit without the page flag at ' || blkno
                from heaps, pg_visibility(heap) where all_visible and not pd_all_visible
            limit 10;
            do $$ begin
                perform bt_index_parent_check(oid, true, pg_relation_size(oid) < 500000) from (
                    select c.oid from pg_class c join pg_index on indexrelid = c.oid
                    where relam = 403 and relkind = 'i' and relpersistence <> 't' and indisvalid
                        and (c.oid >= 16384 or indrelid = 1259) offset 0) indexes;
            end $$;
            """;

    /** The tables whose ids lie before the database's, or in the future. */
    static final String DATABASE_LIMITS = """
            select relname from pg_class, pg_database
            where relkind in ('r', 'm', 't') and datname = current_database()
                and not (age(relfrozenxid) between 0 and age(datfrozenxid)
                         and mxid_age(relminmxid) between 0 and mxid_age(datminmxid))
            """;

    private Checks() {}

    /** A line for each table, with a digest of its visible rows. */
    static String rows(boolean withTids) {
        return """
                select format('select %%L, count(*), sum(hashtextextended(q::text, 0)) from (select %s* from only %%s) q',
                              oid::regclass, oid::regclass)
                from pg_class
                where relam = 2 and relkind in ('r', 'm') and relispopulated and relpersistence <> 't' and oid >= 16384
                order by oid \\gexec
                """.formatted(withTids ? "ctid, " : "");
    }
}
