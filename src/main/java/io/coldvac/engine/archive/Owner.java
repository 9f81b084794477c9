package io.coldvac.engine.archive;

/** Who owned a file where the archive was made. The names are empty where the archive has none. */
public record Owner(long uid, long gid, String user, String group) {}
