package io.coldvac.engine.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Walks the file of an HNSW index as the server would, with none of the engine's code for it. */
final class StoredGraph {
    private final MemorySegment file;

    private StoredGraph(MemorySegment file) {
        this.file = file;
    }

    static StoredGraph of(byte[] file) {
        return new StoredGraph(MemorySegment.ofArray(file));
    }

    private Page page(long tid) {
        Page page = Page.allocate();
        page.bytes().copyFrom(file.asSlice((long) Tid.block(tid) * Page.BYTES, Page.BYTES));
        return page;
    }

    private long entry() {
        Page metapage = page(0);
        return Tid.of(metapage.i32(40), metapage.u16(44));
    }

    long entryRow() {
        Page page = page(entry());
        return page.tid(page.item(Tid.offset(entry()), 1) + 4);
    }

    /** The first heap TID of each element that links lead to. None of those elements may be deleted. */
    long[] reachableRows() {
        List<Long> rows = new ArrayList<>();
        List<Long> queue = new ArrayList<>(List.of(entry()));
        Set<Long> seen = new HashSet<>(queue);
        while (!queue.isEmpty()) {
            long element = queue.removeLast();
            Page page = page(element);
            int at = page.item(Tid.offset(element), 1);
            assertThat(page.u8(at + 2)).as("deleted").isZero();
            if (Tid.offset(page.tid(at + 4)) != 0) {
                rows.add(page.tid(at + 4));
            }
            Page lists = page(page.tid(at + 64));
            int start = lists.item(Tid.offset(page.tid(at + 64)), 1);
            assertThat(lists.u8(start + 1)).as("version").isEqualTo(page.u8(at + 3));
            for (int i = 0; i < lists.u16(start + 2); i++) {
                long link = lists.tid(start + 4 + 6 * i);
                if (Tid.offset(link) != 0 && seen.add(link)) {
                    queue.add(link);
                }
            }
        }
        return rows.stream().mapToLong(Long::longValue).toArray();
    }
}
