package io.coldvac.engine.analyze;

import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.server.Sql;
import java.util.Optional;

/** One statement's worth of work on a table or an index. */
public record Chore(Kind kind, Database database, int oid, String schema, String name) {
    /** No setting has this name, so asking for it is a way for plain SQL to fail. */
    private static final String OTHER_COLLATION = "coldvac.other_collation";

    /** Under another version of a collation, new index entries would be sorted differently from the old ones. */
    private static final String GUARDED_CALL = "SELECT CASE WHEN (SELECT bool_or(CASE c.oid WHEN 100 THEN %s"
            + " ELSE c.collversion <> pg_collation_actual_version(c.oid) END) FROM pg_index i, pg_collation c"
            + " WHERE i.indexrelid = '%2$s' AND c.oid = ANY (i.indcollation))"
            + " THEN current_setting('" + OTHER_COLLATION + "')::int8 ELSE %3$s('%2$s'::regclass) END";

    private static final String DEFAULT_COLLATION_DIFFERS = "(SELECT datcollversion <>"
            + " pg_database_collation_actual_version(oid) FROM pg_database WHERE datname = current_database())";

    /** What there is to do. */
    public enum Kind {
        STATISTICS("It has no planner statistics."),
        PENDING_LIST("Its pending list has not been merged."),
        SUMMARIES("Some of its block ranges have no summary."),
        /** Only ever advised, since it takes as long as building the index did. */
        REBUILD("Its pending list has taken many of its pages, which only a rebuild gives back.");

        private final String need;

        Kind(String need) {
            this.need = need;
        }

        /** A sentence that says why it is due. */
        public String need() {
            return need;
        }
    }

    static Chore of(Table table) {
        return new Chore(Kind.STATISTICS, table.database(), table.oid(), table.schema(), table.name());
    }

    /** The server refuses an index that is not valid. */
    static Optional<Chore> of(Database database, Index index) {
        Optional<Kind> kind = switch (index.handler()) {
            case "ginhandler" -> Optional.of(Kind.PENDING_LIST);
            case "brinhandler" -> Optional.of(Kind.SUMMARIES);
            default -> Optional.empty();
        };
        return kind.filter(_ -> index.valid())
                .map(found -> new Chore(found, database, index.oid(), index.schema(), index.name()));
    }

    Chore asRebuild() {
        return new Chore(Kind.REBUILD, database, oid, schema, name);
    }

    public String relation() {
        return SqlName.qualify(schema, name);
    }

    /** The statement as a person would type it. */
    public String advice() {
        // A cast to regclass knows no escapes, and no SQL has one for a byte that is no character.
        boolean escaped = relation().contains("U&\"");
        String regclass =
                "'" + (escaped ? Integer.toUnsignedString(oid) : relation().replace("'", "''")) + "'";
        if (kind == Kind.PENDING_LIST || kind == Kind.SUMMARIES) {
            return "SELECT " + function() + "(" + regclass + ");";
        }
        String command = kind == Kind.REBUILD ? "REINDEX INDEX " : "ANALYZE ";
        return escaped
                ? "DO $$ BEGIN EXECUTE '" + command + "' || " + regclass + "::regclass; END $$;"
                : command + relation() + ";";
    }

    private String function() {
        return kind == Kind.PENDING_LIST ? "gin_clean_pending_list" : "brin_summarize_new_values";
    }

    Sql sql(PgVersion version) {
        return new Sql(
                database,
                kind == Kind.STATISTICS
                        ? (version.has(Feature.MAINTENANCE_DESCENDS) ? "ANALYZE ONLY " : "ANALYZE ")
                                + Sql.name(schema, name)
                        : GUARDED_CALL.formatted(
                                version.has(Feature.DATABASE_COLLATION_VERSION) ? DEFAULT_COLLATION_DIFFERS : "false",
                                Integer.toUnsignedString(oid),
                                function()));
    }

    /** The server's error as a sentence. */
    static String explain(String error) {
        return error.contains(OTHER_COLLATION)
                ? "It is sorted by another version of its collation than this machine has."
                : "PostgreSQL said: " + error.replaceAll("\\s+", " ") + ".";
    }
}
