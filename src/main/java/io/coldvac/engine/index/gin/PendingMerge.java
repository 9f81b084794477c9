package io.coldvac.engine.index.gin;

import static java.util.Objects.requireNonNull;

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
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The rows of the pending list that a rewrite can move into the entry tree: those whose every key is there already, byte
 * for byte, or has a place by its {@link SortKeys sort key}. A row moves whole or not at all, because a scan tests its
 * keys in the list and those in the tree apart. Rows that come after {@link #MAX_BYTES} of memory are used up stay.
 */
final class PendingMerge {
    private static final long MAX_BYTES = 32 << 20;
    private static final int BYTES_PER_KEY = 240;
    private static final int BYTES_PER_TID = 24;
    private static final long[] NONE = {};

    /** The new TIDs under one key. */
    private static final class Rows {
        final LongBuffer key;
        long[] tids = NONE;
        int collected;
        boolean hasPlace;

        Rows(LongBuffer key) {
            this.key = key;
        }

        void add(long tid) {
            if (collected == tids.length) {
                tids = Arrays.copyOf(tids, 2 * collected + 1);
            }
            tids[collected++] = tid;
        }
    }

    private final Map<LongBuffer, Rows> byKey = new HashMap<>();

    /** The keys that the tree lacks and is yet to get, by their sort keys. */
    private final NavigableMap<byte[], Rows> newKeys = new TreeMap<>(Arrays::compareUnsigned);

    private final SortKeys sortKeys;
    private final Page newEntry = Page.allocate();
    private final LongBuffer probe = LongBuffer.allocate(Page.WORDS);
    private final TidRemap remap;
    private byte[] lastInTree = {};
    private long bytes;
    private long sortKeyBytes;
    private boolean full;
    private long[] moved = NONE;

    PendingMerge(PageReader reader, GinMeta meta, TidMap map, SortKeys sortKeys) {
        this.sortKeys = sortKeys;
        remap = new TidRemap(TidBatch.MAX_TUPLES, map);
        GinChains.forEachPendingPage(reader, meta, this::collect);
        if (!byKey.isEmpty()) {
            if (sortKeys.knowsEveryColumn()) {
                List.copyOf(byKey.values()).forEach(this::sort);
            }
            GinChains.forEachEntryLeaf(reader, this::findKeys);
            newKeys.values().forEach(rows -> rows.hasPlace = true);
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
                        .add(remap.batch.tids()[i]);
                bytes += BYTES_PER_TID;
            }
        }
        full = bytes > MAX_BYTES && GinPage.has(page, GinPage.FULL_ROW);
    }

    private Rows rowsOf(LongBuffer key) {
        Rows rows = byKey.get(key);
        if (rows == null) {
            rows = new Rows(LongBuffer.wrap(Arrays.copyOf(key.array(), key.limit())));
            byKey.put(rows.key, rows);
            bytes += BYTES_PER_KEY + 2L * Long.BYTES * key.limit();
        }
        return rows;
    }

    private void sort(Rows rows) {
        // Compressed keys are spelled out, which can take many times their room.
        byte[] sortKey = sortKeyBytes < MAX_BYTES ? sortKeys.of(rows.key) : null;
        if (sortKey != null) {
            sortKeyBytes += sortKey.length;
            Rows equal = newKeys.putIfAbsent(sortKey, rows);
            if (equal != null) {
                join(rows, equal);
            }
        }
    }

    /** For keys that are equal in other bytes, such as 1.0 and 1.00. */
    private void join(Rows from, Rows to) {
        if (!from.key.equals(to.key)) {
            byKey.remove(from.key);
            Arrays.stream(from.tids, 0, from.collected).forEach(to::add);
        }
    }

    private void findKeys(Page page) {
        for (int offset = 1, last = page.maxOffset(); offset <= last; offset++) {
            LongBuffer key = entryKey(page, page.item(offset, IndexTuple.HEADER_BYTES));
            if (!newKeys.isEmpty()) {
                passTreeKey(key);
            }
            Rows rows = byKey.get(key);
            if (rows != null) {
                rows.hasPlace = true;
            }
        }
    }

    /** No key is added to a tree that has one whose place we cannot tell, or that is not in the order we expect. */
    private void passTreeKey(LongBuffer key) {
        byte[] sortKey = sortKeys.of(key);
        if (sortKey == null || Arrays.compareUnsigned(lastInTree, sortKey) >= 0) {
            newKeys.clear();
        } else {
            Rows equal = newKeys.remove(sortKey);
            if (equal != null) {
                join(equal, rowsOf(key));
            }
            lastInTree = sortKey;
        }
    }

    private void chooseRows() {
        byKey.values()
                .forEach(rows -> rows.tids =
                        Arrays.stream(rows.tids, 0, rows.collected).sorted().toArray());
        long[] staying = tidsWhere(false);
        byKey.values().removeIf(rows -> !rows.hasPlace);
        for (Rows rows : byKey.values()) {
            rows.tids = Arrays.stream(rows.tids)
                    .filter(tid -> Arrays.binarySearch(staying, tid) < 0)
                    .toArray();
        }
        moved = tidsWhere(true);
    }

    private long[] tidsWhere(boolean hasPlace) {
        return byKey.values().stream()
                .filter(rows -> rows.hasPlace == hasPlace)
                .flatMapToLong(rows -> Arrays.stream(rows.tids))
                .sorted()
                .toArray();
    }

    /** Writes the new keys that come before the entry at {@code start} of a leaf. */
    void addKeysBefore(Page page, int start, EntryTreeWriter entries) {
        if (!newKeys.isEmpty()) {
            addKeys(newKeys.headMap(requireNonNull(sortKeys.of(entryKey(page, start)))), entries);
        }
    }

    void addRemainingKeys(EntryTreeWriter entries) {
        addKeys(newKeys, entries);
    }

    private void addKeys(Map<byte[], Rows> keys, EntryTreeWriter entries) {
        for (Rows rows : keys.values()) {
            int words = rows.key.limit();
            newEntry.putWords(0, rows.key.array(), 0, words);
            EntryLeaf.setList(newEntry, 0, words * Long.BYTES, 0);
            entries.beginEntry(rows.tids);
            entries.endEntry(newEntry, 0);
        }
        keys.clear();
    }

    /** The new TIDs, in order, that join the entry at {@code start} of a leaf. */
    long[] tidsFor(Page page, int start) {
        Rows rows = byKey.isEmpty() ? null : byKey.get(entryKey(page, start));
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

    private LongBuffer entryKey(Page page, int start) {
        return key(page, start, EntryLeaf.keyBytes(page.i64(start)));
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
