package io.coldvac.engine.catalog;

/**
 * A row of pg_database.
 *
 * @param tablespace where its relations are unless they say otherwise
 * @param encoding PostgreSQL's number for the encoding of its names
 */
public record Database(
        int oid,
        String name,
        int frozenXid,
        int minMultiXact,
        int tablespace,
        int encoding,
        boolean allowsConnections) {}
