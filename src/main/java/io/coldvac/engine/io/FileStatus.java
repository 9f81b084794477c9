package io.coldvac.engine.io;

/** What a directory entry is. */
public record FileStatus(Type type, long size, int hardLinks) {
    private static final int TYPE_BITS = 0xF000;

    static FileStatus ofMode(int mode, long size, int hardLinks) {
        Type type = switch (mode & TYPE_BITS) {
            case 0x8000 -> Type.FILE;
            case 0x4000 -> Type.DIRECTORY;
            case 0xA000 -> Type.LINK;
            default -> Type.OTHER;
        };
        return new FileStatus(type, size, hardLinks);
    }

    /** A link is a symbolic one. */
    public enum Type {
        FILE,
        DIRECTORY,
        LINK,
        OTHER
    }
}
