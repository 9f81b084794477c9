package io.coldvac.engine.index.hnsw;

import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.support.IndexEditor;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.page.EditPass;
import io.coldvac.engine.work.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The graph of one index. Workers read it side by side, and it is changed only while none does. So what they work out
 * depends neither on their number nor on what the cache holds. Changes gather in memory, so that a page is written once
 * where they all fit.
 */
final class Graph implements AutoCloseable {
    /** A worker's share of a step. */
    @FunctionalInterface
    interface Part<T> {
        void run(Reader reader, int first, int end, List<T> results);
    }

    private static final int PART_SIZE = 128;
    private static final int GROUP_SIZE = 32;

    final HnswMeta meta;
    final Items items;
    final Distance distance;

    private final IndexContext context;
    private final ElementCache cache;

    /** How often the file has been written. */
    private int writes;

    Graph(IndexContext context, HnswMeta meta, Items items, Distance distance, long cacheBytes) {
        this.context = context;
        this.meta = meta;
        this.items = items;
        this.distance = distance;
        cache = new ElementCache(items.count(), cacheBytes);
    }

    /** Reads as much as fits in the order of the file, which takes one read for a page instead of two for an element. */
    void preload() {
        inParts(0, items.count(), (reader, first, end, _) -> {
            for (int item = first; item < end && !cache.isFull(); item++) {
                if (items.isLiveOn(item, 0) || items.isDead(item)) {
                    reader.value(item);
                    reader.links(item);
                }
            }
        });
    }

    /** Divides the numbers from {@code first} to {@code end} among the workers, and gives their results in order. */
    <T> List<T> inParts(int first, int end, Part<T> part) {
        List<List<T>> results = Stream.<List<T>>generate(ArrayList::new)
                .limit(Math.ceilDiv(end - first, PART_SIZE))
                .toList();
        Workers.run(context.store().control(), context.maxHelpers(), results.size(), number -> {
            int from = first + number * PART_SIZE;
            part.run(new Reader(), from, from + Math.min(PART_SIZE, end - from), results.get(number));
        });
        context.store().control().checkCancelled();
        return results.stream().flatMap(List::stream).toList();
    }

    void change(int item, Links links) {
        cache.change(item, links);
    }

    void writeIfCrowded() {
        if (cache.holdsManyChanges()) {
            write();
        }
    }

    void write() {
        TreeMap<Integer, List<Links>> byBlock = cache.takeChanges().stream()
                .collect(Collectors.groupingBy(links -> Tid.block(links.tid()), TreeMap::new, Collectors.toList()));
        int[] all = byBlock.keySet().stream().mapToInt(Integer::intValue).toArray();
        writes++;
        IndexEditor.runInParts(context, Math.ceilDiv(all.length, EditPass.PART_PAGES), (editor, part) -> {
            int first = part * EditPass.PART_PAGES;
            int[] blocks = Arrays.copyOfRange(all, first, Math.min(all.length, first + EditPass.PART_PAGES));
            editor.prefetch(blocks);
            byBlock.subMap(blocks[0], true, blocks[blocks.length - 1], true).forEach((block, tuples) -> {
                editor.begin(1);
                editor.edit(block, page -> tuples.forEach(links -> put(page, links)));
            });
        });
    }

    private void put(Page page, Links links) {
        int level = links.layers().length - 1;
        int at = HnswPage.neighbours(page, Tid.offset(links.tid()), level, meta.m());
        for (int layer = level, position = 0; layer >= 0; layer--) {
            int[] list = links.on(layer);
            for (int i = 0; i < meta.capacity(layer); i++) {
                HnswPage.setLink(page, at, position++, i < list.length ? items.tid(list[i]) : HnswPage.NO_TID);
            }
        }
    }

    @Override
    public void close() {
        cache.close();
    }

    /** Serves one thread. */
    final class Reader {
        private final Page page = Page.allocate();
        private int block = Pages.INVALID_BLOCK;
        private int writesBeforeRead;

        @SuppressWarnings("unused") // Keeps the compiler from dropping the reads.
        private float touched;

        Value value(int item) {
            Value value = cache.value(item);
            return value != null ? value : loadValue(item);
        }

        Links links(int item) {
            Links links = cache.links(item);
            return links != null ? links : loadLinks(item);
        }

        /** The {@link Nearest#key} of an element, as seen from a value. */
        long key(Value from, int item) {
            return Nearest.key(distance.between(from, value(item)), item);
        }

        /** The {@link Nearest#key}s of some elements. Values are asked for in groups, so that the waits for memory overlap. */
        long[] keys(Value from, int[] others) {
            long[] keys = new long[others.length];
            Value[] group = new Value[GROUP_SIZE];
            for (int first = 0; first < keys.length; first += GROUP_SIZE) {
                int count = Math.min(GROUP_SIZE, keys.length - first);
                for (int i = 0; i < count; i++) {
                    group[i] = value(others[first + i]);
                }
                float sum = 0;
                for (int i = 0; i < count; i++) {
                    sum += group[i].touch();
                }
                touched = sum;
                for (int i = 0; i < count; i++) {
                    keys[first + i] = Nearest.key(distance.between(from, group[i]), others[first + i]);
                }
            }
            return keys;
        }

        /** The nearest comes first. */
        long[] sortedKeys(Value from, int[] others) {
            long[] keys = keys(from, others);
            Arrays.sort(keys);
            return keys;
        }

        private Value loadValue(int item) {
            try {
                Value value = distance.read(page, turnToElement(item), meta.dimensions());
                cache.put(item, value);
                return value;
            } catch (CorruptPageException e) {
                throw Pages.named(context.fork(), block, e);
            }
        }

        private Links loadLinks(int item) {
            try {
                int at = turnToElement(item);
                Links links = readLinks(HnswPage.neighbourTid(page, at), HnswPage.level(page, at));
                cache.put(item, links);
                return links;
            } catch (CorruptPageException e) {
                throw Pages.named(context.fork(), block, e);
            }
        }

        private Links readLinks(long tid, int level) {
            turnTo(Pages.checkLink(Tid.block(tid), context.fork().blocks(), "an element"));
            int at = HnswPage.neighbours(page, Tid.offset(tid), level, meta.m());
            int[][] layers = new int[level + 1][];
            for (int layer = level, position = 0; layer >= 0; layer--) {
                int[] list = new int[meta.capacity(layer)];
                int count = 0;
                for (int i = 0; i < list.length; i++) {
                    long target = HnswPage.link(page, at, position++);
                    if (Tid.offset(target) != 0) {
                        list[count] = items.elementAt(target);
                        Pages.require(list[count++] != Items.NONE, "a link leads to something that is no element");
                    }
                }
                layers[layer] = count == list.length ? list : Arrays.copyOf(list, count);
            }
            return new Links(tid, layers);
        }

        private int turnToElement(int item) {
            long tid = items.tid(item);
            turnTo(Tid.block(tid));
            return HnswPage.element(page, Tid.offset(tid));
        }

        private void turnTo(int wanted) {
            if (block != wanted || writesBeforeRead != writes) {
                block = wanted;
                writesBeforeRead = writes;
                context.fork().read(wanted, page);
                context.store().control().charge(1, 0);
            }
        }
    }
}
