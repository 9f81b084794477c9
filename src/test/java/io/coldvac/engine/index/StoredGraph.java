package io.coldvac.engine.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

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
        return row(entry());
    }

    private long row(long element) {
        Page page = page(element);
        return page.tid(page.item(Tid.offset(element), 1) + 4);
    }

    /** The first heap TID of each element that links lead to. None of those elements may be deleted. */
    long[] reachableRows() {
        return rowsOf(walk(element -> links(element, Integer.MAX_VALUE)));
    }

    /** Counts only the links on layer 0, where a search collects its rows. */
    long[] rowsLinkedBothWaysWithEntry() {
        int m = page(0).u16(36);
        Map<Long, List<Long>> sources = new HashMap<>();
        for (long element : walk(each -> links(each, 2 * m))) {
            links(element, 2 * m)
                    .forEach(link -> sources.computeIfAbsent(link, _ -> new ArrayList<>())
                            .add(element));
        }
        return rowsOf(walk(element -> sources.getOrDefault(element, List.of())));
    }

    private Set<Long> walk(LongFunction<List<Long>> next) {
        List<Long> queue = new ArrayList<>(List.of(entry()));
        Set<Long> seen = new HashSet<>(queue);
        while (!queue.isEmpty()) {
            for (long link : next.apply(queue.removeLast())) {
                if (seen.add(link)) {
                    queue.add(link);
                }
            }
        }
        return seen;
    }

    private long[] rowsOf(Set<Long> elements) {
        return elements.stream()
                .mapToLong(this::row)
                .filter(row -> Tid.offset(row) != 0)
                .sorted()
                .toArray();
    }

    /** The links in the last {@code places} of an element's neighbour tuple. */
    private List<Long> links(long element, int places) {
        Page page = page(element);
        int at = page.item(Tid.offset(element), 1);
        assertThat(page.u8(at + 2)).as("deleted").isZero();
        Page lists = page(page.tid(at + 64));
        int start = lists.item(Tid.offset(page.tid(at + 64)), 1);
        assertThat(lists.u8(start + 1)).as("version").isEqualTo(page.u8(at + 3));
        int count = lists.u16(start + 2);
        return IntStream.range(Math.max(0, count - places), count)
                .mapToObj(i -> lists.tid(start + 4 + 6 * i))
                .filter(link -> Tid.offset(link) != 0)
                .toList();
    }
}
