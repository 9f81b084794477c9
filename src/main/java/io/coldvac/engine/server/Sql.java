package io.coldvac.engine.server;

import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.name.NameEncoding;

/**
 * One statement for an isolated server.
 *
 * @param text one line, since that is where a single-user server ends a statement
 */
public record Sql(Database database, String text) {
    /** A relation's name as the server reads it back, whatever it holds. Its raw bytes stay raw until it is encoded. */
    public static String name(String schema, String relation) {
        return identifier(schema) + "." + identifier(relation);
    }

    private static String identifier(String name) {
        String escaped = name.replace("\\", "\\\\").replace("\"", "\"\"").replace("\n", "\\000A");
        return "U&\"" + escaped + '"';
    }

    /** In the database's own encoding, so that the server converts nothing. */
    byte[] bytes() {
        return NameEncoding.of(database.encoding()).encode(text);
    }
}
