package io.coldvac.engine.io;

/** What a directory entry is. */
public record FileStatus(Type type, long size, int hardLinks) {
    /** A link is a symbolic one. */
    public enum Type {
        FILE,
        DIRECTORY,
        LINK,
        OTHER
    }
}
