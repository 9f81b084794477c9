package io.coldvac.engine.format;

import java.util.Arrays;
import java.util.Optional;

/** The supported major versions. The catalog version picks one, since 14 to 16 share a control file version. */
public enum PgVersion {
    V14(14, 1300, 202107181, 0xD10D),
    V15(15, 1300, 202209061, 0xD110),
    V16(16, 1300, 202307071, 0xD113),
    V17(17, 1700, 202406281, 0xD116),
    V18(18, 1800, 202506291, 0xD118),
    V19(19, 1905, 202610061, 0xD122);

    private final int major;
    private final int controlVersion;
    private final int catalogVersion;
    private final int walMagic;

    PgVersion(int major, int controlVersion, int catalogVersion, int walMagic) {
        this.major = major;
        this.controlVersion = controlVersion;
        this.catalogVersion = catalogVersion;
        this.walMagic = walMagic;
    }

    public static Optional<PgVersion> ofCatalogVersion(int catalogVersion) {
        return Arrays.stream(values())
                .filter(v -> v.catalogVersion == catalogVersion)
                .findFirst();
    }

    public static Optional<PgVersion> ofMajor(int major) {
        return Arrays.stream(values()).filter(v -> v.major == major).findFirst();
    }

    /** The supported versions, for messages. */
    public static String range() {
        PgVersion[] all = values();
        return all[0].major + " to " + all[all.length - 1].major;
    }

    public int major() {
        return major;
    }

    public int controlVersion() {
        return controlVersion;
    }

    public int walMagic() {
        return walMagic;
    }

    public boolean has(Feature feature) {
        return major >= feature.since().major;
    }

    /** This version's folder inside a tablespace. */
    public String tablespaceDirectory() {
        return "PG_" + major + "_" + catalogVersion;
    }
}
