package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.TidBatch;
import io.coldvac.engine.index.support.TidRemap;
import io.coldvac.engine.page.PageReader;
import io.coldvac.engine.tid.TidMap;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of the pending list that a rewrite can move into the entry tree without the operator class: those whose
 * every key is there already, byte for byte. A row moves whole or not at all, because a scan tests its keys in the list
 * and those in the tree apart. Rows that come after {@link #MAX_BYTES} of memory are used up stay in the list.
 */
final class PendingMerge {
    private static final long MAX_BYTES = 32 << 20;
    private static final int BYTES_PER_KEY = 200;
    private static final int BYTES_PER_TID = 24;
    private static final long[] NONE = {};

    /** The new TIDs under one key. */
    private static final class Rows {
        final LongStream.Builder collected = LongStream.builder();
        long[] tids = NONE;
        boolean inTree;
    }

    private final Map<LongBuffer, Rows> byKey = new HashMap<>();
    private final LongBuffer probe = LongBuffer.allocate(Page.WORDS);
    private final TidRemap remap;
    private long bytes;
    private boolean full;
    private long[] moved = NONE;

    PendingMerge(PageReader reader, GinMeta meta, TidMap map) {
        remap = new TidRemap(TidBatch.MAX_TUPLES, map);
        GinChains.forEachPendingPage(reader, meta, this::collect);
        if (!byKey.isEmpty()) {
            GinChains.forEachEntryLeaf(reader, this::findKeys);
            chooseRows();
        }
    }

    private void collect(Page page) {
        if (full) {
            return;
        }
        remap.batch.collectTuples(page);
        remap.apply();
        for (int i = 0; i < remap.batch.count(); i++) {
            if (!remap.batch.isDead(i)) {
                int start = LinePointer.offset(page.linePointer(i + 1));
                rowsOf(key(page, start, IndexTuple.size(page.i64(start))))
                        .collected
                        .add(remap.batch.tids()[i]);
                bytes += BYTES_PER_TID;
            }
        }
        full = bytes > MAX_BYTES && GinPage.has(page, GinPage.FULL_ROW);
    }

    private Rows rowsOf(LongBuffer key) {
        Rows rows = byKey.get(key);
        if (rows == null) {
            rows = new Rows();
            byKey.put(LongBuffer.wrap(Arrays.copyOf(key.array(), key.limit())), rows);
            bytes += BYTES_PER_KEY + (long) Long.BYTES * key.limit();
        }
        return rows;
    }

    private void findKeys(Page page) {
        for (int offset = 1, last = page.maxOffset(); offset <= last; offset++) {
            Rows rows = find(page, page.item(offset, IndexTuple.HEADER_BYTES));
            if (rows != null) {
                rows.inTree = true;
            }
        }
    }

    private void chooseRows() {
        byKey.values()
                .forEach(rows -> rows.tids = rows.collected.build().sorted().toArray());
        long[] staying = tidsWhere(false);
        byKey.values().removeIf(rows -> !rows.inTree);
        for (Rows rows : byKey.values()) {
            rows.tids = Arrays.stream(rows.tids)
                    .filter(tid -> Arrays.binarySearch(staying, tid) < 0)
                    .toArray();
        }
        moved = tidsWhere(true);
    }

    private long[] tidsWhere(boolean inTree) {
        return byKey.values().stream()
                .filter(rows -> rows.inTree == inTree)
                .flatMapToLong(rows -> Arrays.stream(rows.tids))
                .sorted()
                .toArray();
    }

    /** The new TIDs, in order, that join the entry at {@code start} of a leaf. */
    long[] tidsFor(Page page, int start) {
        Rows rows = byKey.isEmpty() ? null : find(page, start);
        return rows == null ? NONE : rows.tids;
    }

    /** Marks the new TIDs of the rows that move as dead, which they are to the list. Returns how many it marked. */
    int hideMoved(long[] tids, int count) {
        int hidden = 0;
        for (int i = 0; i < count; i++) {
            if (Arrays.binarySearch(moved, tids[i]) >= 0) {
                tids[i] = TidMap.DEAD;
                hidden++;
            }
        }
        return hidden;
    }

    private @Nullable Rows find(Page page, int start) {
        return byKey.get(key(page, start, EntryLeaf.keyBytes(page.i64(start))));
    }

    /** A tuple's flags and its key, padded with zeros. It lasts until the next call. */
    private LongBuffer key(Page page, int start, int keyBytes) {
        Pages.require(
                keyBytes >= IndexTuple.HEADER_BYTES && keyBytes <= GinPage.SPECIAL - start,
                "an entry has a size that no key can have");
        long[] words = probe.array();
        int count = Bytes.align(keyBytes) >> 3;
        page.getWords(start >> 3, words, 0, count);
        words[count - 1] &= -1L >>> (-8 * keyBytes);
        words[0] = IndexTuple.bareHeader(words[0], 0);
        return probe.limit(count);
    }
}
