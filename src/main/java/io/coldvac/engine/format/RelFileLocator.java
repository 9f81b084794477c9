package io.coldvac.engine.format;

/** Names a relation's files as WAL does. The tablespace is never 0; the database is 0 for a shared relation. */
public record RelFileLocator(int tablespace, int database, int relNumber) {
    public static final int DEFAULT_TABLESPACE = 1663;
    public static final int GLOBAL_TABLESPACE = 1664;

    /** The main fork's first segment, relative to the data directory, as {@code pg_relation_filepath} gives it. */
    public String relativePath(PgVersion version) {
        String file = Integer.toUnsignedString(relNumber);
        if (tablespace == GLOBAL_TABLESPACE) {
            return "global/" + file;
        }
        String folder = tablespace == DEFAULT_TABLESPACE
                ? "base"
                : "pg_tblspc/" + Integer.toUnsignedString(tablespace) + "/" + version.tablespaceDirectory();
        return folder + "/" + Integer.toUnsignedString(database) + "/" + file;
    }
}
