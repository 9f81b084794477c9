package io.coldvac.engine.layout;

/** What coldvac keeps in a data directory while it runs PostgreSQL there, and leaves if it is killed. */
public final class ServerTraces {
    /** Holds the cluster's own postgresql.auto.conf, and notes of what else has to be put back. */
    public static final String DIRECTORY = "coldvac_server";

    /** A note in that directory: the files are root's, and were handed to another account. */
    public static final String LENT = "lent";

    private ServerTraces() {}
}
