package io.coldvac.engine.format;

/**
 * Where one version's control file keeps the fields that have moved between versions.
 *
 * @param checkpointBytes the size of a CheckPoint; every field behind its copy moves with it
 * @param nextXid in a CheckPoint; nextOid, nextMulti and nextMultiOffset follow
 * @param oldestXid in a CheckPoint; its database follows, then the oldest multixact and its database
 * @param time in a CheckPoint
 * @param slruSegmentPages 0 where the file does not say
 * @param walBlockSize the WAL segment size and NAMEDATALEN follow
 */
record ControlLayout(
        int checkpointBytes,
        int nextXid,
        int oldestXid,
        int time,
        int slruSegmentPages,
        int walBlockSize,
        int checksumVersion,
        int crc) {

    static ControlLayout of(PgVersion version) {
        return switch (version) {
            case V14, V15, V16, V17 -> new ControlLayout(88, 24, 44, 64, 0, 224, 252, 288);
            case V18 -> new ControlLayout(88, 24, 44, 64, 0, 224, 252, 292);
            case V19 -> new ControlLayout(96, 32, 56, 72, 232, 236, 268, 308);
        };
    }
}
