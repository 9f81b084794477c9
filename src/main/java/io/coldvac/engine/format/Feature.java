package io.coldvac.engine.format;

/**
 * Each way in which the supported versions differ that is a yes or a no, with the first version that has it. Sizes and
 * offsets are in the layouts that switch over {@link PgVersion}.
 */
public enum Feature {
    /** pg_database records the version of its collation. */
    DATABASE_COLLATION_VERSION(PgVersion.V15),
    /** pg_database keeps its locales as text, behind the fixed columns. */
    DATABASE_LOCALES_AS_TEXT(PgVersion.V15),
    /** A starting server takes the frozen limits from the control file, and not from the checkpoint record. */
    LIMITS_FROM_CONTROL_FILE(PgVersion.V15),
    /** The cumulative statistics are one file, and no longer the collector's file for each database. */
    SHARED_STATISTICS(PgVersion.V15),
    /** pg_index has indnullsnotdistinct. */
    NULLS_NOT_DISTINCT(PgVersion.V15),
    /** A sorted GiST build splits a few pages' entries at a time by the operator class, and ignores the fillfactor. */
    SPLITS_IN_SORTED_BUILDS(PgVersion.V15),

    /** vacuum_defer_cleanup_age is gone. */
    NO_DEFERRED_CLEANUP(PgVersion.V16),
    /** A standby can decode: conflicts say whether they concern a catalog, and a slot says why it is invalid. */
    DECODING_ON_STANDBY(PgVersion.V16),
    /** An aclitem has 16 bytes. */
    WIDE_ACL_ITEMS(PgVersion.V16),
    /** The relation map holds 64 entries, and not 62. */
    LONGER_RELATION_MAP(PgVersion.V16),

    /** Records name a page of pg_xact or pg_commit_ts with 8 bytes. */
    WIDE_STATUS_PAGE_NUMBERS(PgVersion.V17),
    /** pg_database has dathasloginevt, and the setting event_triggers exists. */
    LOGIN_TRIGGERS(PgVersion.V17),
    /** The setting transaction_timeout exists. */
    TRANSACTION_TIMEOUT(PgVersion.V17),
    /** WAL is summarized for incremental backups, from each record of a redo point on. */
    WAL_SUMMARIES(PgVersion.V17),

    /** VACUUM and ANALYZE descend to inheritance children unless they are told ONLY. */
    MAINTENANCE_DESCENDS(PgVersion.V18),
    /** pg_class has relallfrozen. */
    ALL_FROZEN_COUNT(PgVersion.V18),
    /** pgstattuple counts all of a page's free space. */
    EXACT_FREE_SPACE(PgVersion.V18),
    /** Replication origins have a limit of their own. */
    ORIGIN_LIMIT(PgVersion.V18),
    /** A GiST index on ranges is built by sorting. */
    SORTED_RANGE_BUILDS(PgVersion.V18),

    /** Multixact offsets have 8 bytes and never wrap, and the members' files have names of 15 digits. */
    WIDE_MULTIXACT_OFFSETS(PgVersion.V19),
    /** autovacuum_max_parallel_workers, and the table option autovacuum_parallel_workers. */
    PARALLEL_AUTOVACUUM(PgVersion.V19);

    private final PgVersion since;

    Feature(PgVersion since) {
        this.since = since;
    }

    PgVersion since() {
        return since;
    }
}
