package io.coldvac.engine.index.methods;

import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.PackedIndex;
import io.coldvac.engine.index.btree.PackedBtree;
import io.coldvac.engine.index.gin.PackedGin;
import io.coldvac.engine.index.gist.PackedGist;
import io.coldvac.engine.index.hash.PackedHash;
import io.coldvac.engine.index.spgist.PackedSpGist;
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
            case "gisthandler" ->
                PackedGist.of(build)
                        .orElse(new ScaledIndex(
                                fork.blocks(), 1, 0.72 * build.fillfactor(90) / 90, PackedGist::wasVacuumed));
            case "spghandler" ->
                PackedSpGist.of(fork.blocks(), build)
                        .orElse(new ScaledIndex(fork.blocks(), 3, 0.65 * build.fillfactor(80) / 80, _ -> false));
            case IndexMethods.IVFFLAT -> (figures, kept) -> ivfflatPages(figures, kept, fork.blocks(), build);
            default ->
                handler.startsWith(Index.HNSW)
                                && IndexMethods.byHandler(handler).isPresent()
                        ? PackedIndexes::hnswPages
                        : new ScaledIndex(fork.blocks(), 1, 1, _ -> false);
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

    /** A vacuum leaves the places of deleted elements, so the pages are as full as a build makes them. */
    private static long hnswPages(Map<String, Number> figures, double keptShare) {
        long live = figure(figures, Figure.LIVE_ITEMS);
        long places = live + figure(figures, Figure.DEAD_ITEMS) + figure(figures, Figure.PLACEHOLDERS);
        double share = live * keptShare / Math.max(1, places);
        return 1 + Math.max(1, (long) Math.ceil(figure(figures, Figure.DATA_PAGES) * share));
    }

    /** Each list has a page at least, and its last one is half full on average. */
    private static long ivfflatPages(
            Map<String, Number> figures, double keptShare, int blocks, PackedIndex.Build build) {
        long lists =
                SettingValues.integer(build.options().getOrDefault("lists", "")).orElse(100);
        long tuples = figure(figures, Figure.HEAP_TIDS);
        long bytes = figure(figures, Figure.TUPLE_LEN) + figure(figures, Figure.DEAD_TUPLE_LEN);
        long perPage = Math.max(1, USABLE_BYTES / (bytes / Math.max(1, tuples) + Integer.BYTES));
        double dataPages = (tuples * keptShare + lists * (perPage - 1) / 2.0) / perPage;
        return blocks - figure(figures, Figure.DATA_PAGES) + Math.max(lists, Math.round(dataPages));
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

    static long figure(Map<String, Number> figures, Figure figure) {
        return figures.getOrDefault(figure.label(), 0).longValue();
    }
}
