package io.coldvac.engine.archive;

/** Unix permission bits, and PostgreSQL's demands on them. */
final class Modes {
    /** Set-id and sticky bits are dropped: a file that the service made must not run with the service's rights. */
    static final int PERMISSIONS = 0777;

    static final int PRIVATE_FILE = 0600;
    static final int PRIVATE_DIRECTORY = 0700;
    private static final int GROUP_DIRECTORY = 0750;
    private static final int GROUP_FILE = 0640;

    private Modes() {}

    /** The mode of a directory that the archive does not list, judging by something in it. */
    static int directoryAround(int mode) {
        return mode == GROUP_FILE || mode == GROUP_DIRECTORY ? GROUP_DIRECTORY : PRIVATE_DIRECTORY;
    }

    /** PostgreSQL starts on a data directory with one of two modes only. */
    static int dataDirectory(int mode) {
        return mode == GROUP_DIRECTORY ? GROUP_DIRECTORY : PRIVATE_DIRECTORY;
    }
}
