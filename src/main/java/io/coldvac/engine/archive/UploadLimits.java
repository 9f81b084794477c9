package io.coldvac.engine.archive;

/**
 * How much one upload may cost.
 *
 * @param maxBytes of the body, as it is sent
 * @param maxUnpackedBytes of all files together, holes of sparse files included
 * @param maxExpansion unpacked bytes for each byte sent, beyond {@link #FREE_EXPANSION_BYTES}
 */
public record UploadLimits(long maxBytes, long maxUnpackedBytes, long maxEntries, int maxExpansion) {
    /** Unused WAL segments are all zeros, so a small cluster expands far more than a large one. */
    public static final long FREE_EXPANSION_BYTES = 512L << 20;

    /** For archives that ship with coldvac. */
    public static final UploadLimits NONE =
            new UploadLimits(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, Integer.MAX_VALUE);
}
