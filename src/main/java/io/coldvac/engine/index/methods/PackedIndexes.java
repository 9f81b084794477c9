package io.coldvac.engine.index.methods;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.PackedIndex;
import io.coldvac.engine.index.btree.PackedBtree;
import io.coldvac.engine.index.gin.PackedGin;
import io.coldvac.engine.index.hash.PackedHash;
import io.coldvac.engine.index.support.Figure;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.settings.SettingValues;
import java.util.Map;

/** Chooses how to work out an index's size after a build. For some methods the reader's figures are enough. */
public final class PackedIndexes {
    private static final int USABLE_BYTES = Page.BYTES - Page.HEADER_BYTES - 8;
    private static final int RANGES_PER_REVMAP_PAGE = USABLE_BYTES / IndexTuple.TID_BYTES;
    private static final int SMALLEST_FREE_SPACE_MAP = 3;

    private PackedIndexes() {}

    public static PackedIndex of(String handler, Fork fork, PackedIndex.Build build) {
        return switch (handler) {
            case "bthandler" -> new PackedBtree(fork, build);
            case "ginhandler" -> new PackedGin(fork, build);
            case "hashhandler" -> new PackedHash(build);
            case "blhandler" -> PackedIndexes::bloomPages;
            case "brinhandler" -> (figures, _) -> brinPages(figures, build);
            case "gisthandler" -> new Scaled(fork.blocks(), 1, 0.65 * build.fillfactor(90) / 90);
            case "spghandler" -> new Scaled(fork.blocks(), 3, 0.65 * build.fillfactor(80) / 80);
            default -> new Scaled(fork.blocks(), 1, 1);
        };
    }

    private static long bloomPages(Map<String, Number> figures, double keptShare) {
        long tids = figure(figures, Figure.HEAP_TIDS);
        if (tids == 0) {
            return 1;
        }
        long free = figure(figures, Figure.FREE_SPACE) - figure(figures, Figure.DELETED_PAGES) * Page.BYTES;
        long tupleBytes = Math.max(1, (figure(figures, Figure.DATA_PAGES) * USABLE_BYTES - free) / tids);
        return 1 + Math.ceilDiv(Math.round(tids * keptShare), USABLE_BYTES / tupleBytes);
    }

    private static long brinPages(Map<String, Number> figures, PackedIndex.Build build) {
        long pagesPerRange = SettingValues.integer(build.options().getOrDefault("pages_per_range", ""))
                .orElse(128);
        long ranges = Math.max(1, Math.ceilDiv(build.heapPages(), Math.max(1, pagesPerRange)));
        long free = figure(figures, Figure.FREE_SPACE) - figure(figures, Figure.UNUSED_PAGES) * Page.BYTES;
        long used = figure(figures, Figure.DATA_PAGES) * USABLE_BYTES - free;
        long summaryBytes = Math.clamp(used / Math.max(1, figure(figures, Figure.SUMMARIZED_RANGES)), 12, USABLE_BYTES);
        return 1
                + Math.ceilDiv(ranges, RANGES_PER_REVMAP_PAGE)
                + Math.ceilDiv(ranges, USABLE_BYTES / summaryBytes)
                + SMALLEST_FREE_SPACE_MAP;
    }

    private static long figure(Map<String, Number> figures, Figure figure) {
        return figures.getOrDefault(figure.label(), 0).longValue();
    }

    /**
     * For an index whose operator class decides how pages split. Its present density is the best guess at that of a
     * build, unless it is lower than splits leave it: then a vacuum has thinned it out, and the usual one is taken.
     */
    private record Scaled(int blocks, int leastPages, double usualDensity) implements PackedIndex {
        private static final double THINNED = 0.6;

        @Override
        public long pages(Map<String, Number> figures, double keptShare) {
            double used = blocks - (double) figure(figures, Figure.FREE_SPACE) / Page.BYTES;
            double needed = used < THINNED * usualDensity * blocks ? used / usualDensity : blocks;
            return Math.max(leastPages, Math.round(needed * keptShare));
        }

        @Override
        public boolean isRough() {
            return true;
        }
    }
}
