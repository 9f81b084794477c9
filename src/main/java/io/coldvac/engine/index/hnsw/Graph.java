package io.coldvac.engine.index.hnsw;

import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.support.IndexEditor;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.work.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The graph of one index. Workers read it side by side, and it is written only while none does. So what they work out
 * depends neither on their number nor on what the cache holds.
 */
final class Graph implements AutoCloseable {
    /** New links for all layers of an element. */
    @SuppressWarnings("ArrayRecordComponent") // Changes are never compared.
    record Change(int item, long neighbourTid, int[][] links) {
        static Change of(int item, Element element, int layer, int[] newLinks) {
            int[][] links = element.links().clone();
            links[layer] = newLinks;
            return new Change(item, element.neighbourTid(), links);
        }
    }

    /** A worker's share of a step. */
    @FunctionalInterface
    interface Part {
        void run(Reader reader, int first, int end, List<Change> results);
    }

    private static final int PART_SIZE = 256;

    final HnswMeta meta;
    final Items items;
    final Distance distance;

    private final IndexContext context;
    private final ElementCache cache;

    Graph(IndexContext context, HnswMeta meta, Items items, Distance distance, long cacheBytes) {
        this.context = context;
        this.meta = meta;
        this.items = items;
        this.distance = distance;
        cache = new ElementCache(items.count(), cacheBytes);
    }

    /** Divides the numbers from {@code first} to {@code end} among the workers, and gives their results in order. */
    List<Change> inParts(int first, int end, Part part) {
        List<List<Change>> results = Stream.<List<Change>>generate(ArrayList::new)
                .limit(Math.ceilDiv(end - first, PART_SIZE))
                .toList();
        Workers.run(context.store().control(), context.maxHelpers(), results.size(), number -> {
            int from = first + number * PART_SIZE;
            part.run(new Reader(), from, from + Math.min(PART_SIZE, end - from), results.get(number));
        });
        context.store().control().checkCancelled();
        return results.stream().flatMap(List::stream).toList();
    }

    void write(List<Change> changes) {
        if (changes.isEmpty()) {
            return;
        }
        IndexEditor.run(context, editor -> {
            editor.prefetch(changes.stream()
                    .mapToInt(change -> Tid.block(change.neighbourTid()))
                    .distinct()
                    .toArray());
            for (Change change : changes) {
                editor.begin(1);
                editor.edit(Tid.block(change.neighbourTid()), page -> putLinks(page, change));
                Element old = cache.get(change.item());
                if (old != null) {
                    cache.put(change.item(), new Element(old.value(), old.neighbourTid(), change.links()));
                }
            }
        });
    }

    private void putLinks(Page page, Change change) {
        int level = change.links().length - 1;
        int at = HnswPage.neighbours(page, Tid.offset(change.neighbourTid()), level, meta.m());
        for (int layer = level, position = 0; layer >= 0; layer--) {
            int[] links = change.links()[layer];
            for (int i = 0; i < meta.capacity(layer); i++) {
                HnswPage.setLink(page, at, position++, i < links.length ? items.tid(links[i]) : HnswPage.NO_TID);
            }
        }
    }

    @Override
    public void close() {
        cache.close();
    }

    /** Serves one thread, until the next write. */
    final class Reader {
        private final Page page = Page.allocate();
        private int block = Pages.INVALID_BLOCK;

        Element element(int item) {
            Element element = cache.get(item);
            return element != null ? element : load(item);
        }

        float distance(Value from, int item) {
            return distance.between(from, element(item).value());
        }

        /**
         * Chooses an element's links from candidates in the order of their {@link Nearest#key}s. First come those that are
         * nearer to it than to any link so far, since no other link leads their way. The nearest of the rest fill up.
         */
        int[] select(long[] candidates, int capacity) {
            int[] links = new int[Math.min(capacity, candidates.length)];
            Value[] chosen = new Value[links.length];
            int[] passedOver = new int[candidates.length];
            int count = 0;
            for (int i = 0; i < candidates.length && count < links.length; i++) {
                int item = Nearest.item(candidates[i]);
                Value value = element(item).value();
                if (isWithin(Nearest.distance(candidates[i]), value, chosen, count)) {
                    passedOver[i - count] = item;
                } else {
                    chosen[count] = value;
                    links[count++] = item;
                }
            }
            System.arraycopy(passedOver, 0, links, count, links.length - count);
            return links;
        }

        private boolean isWithin(float limit, Value value, Value[] others, int count) {
            for (int i = 0; i < count; i++) {
                if (distance.between(value, others[i]) <= limit) {
                    return true;
                }
            }
            return false;
        }

        private Element load(int item) {
            long tid = items.tid(item);
            try {
                turnTo(Tid.block(tid));
                int at = HnswPage.element(page, Tid.offset(tid));
                Value value = distance.read(page, at, meta.dimensions());
                long neighbourTid = HnswPage.neighbourTid(page, at);
                Element element = new Element(value, neighbourTid, readLinks(neighbourTid, HnswPage.level(page, at)));
                cache.put(item, element);
                return element;
            } catch (CorruptPageException e) {
                throw Pages.named(context.fork(), block, e);
            }
        }

        private int[][] readLinks(long neighbourTid, int level) {
            turnTo(Pages.checkLink(Tid.block(neighbourTid), context.fork().blocks(), "an element"));
            int at = HnswPage.neighbours(page, Tid.offset(neighbourTid), level, meta.m());
            int[][] layers = new int[level + 1][];
            for (int layer = level, position = 0; layer >= 0; layer--) {
                int[] links = new int[meta.capacity(layer)];
                int count = 0;
                for (int i = 0; i < links.length; i++) {
                    long target = HnswPage.link(page, at, position++);
                    if (Tid.offset(target) != 0) {
                        links[count] = items.elementAt(target);
                        Pages.require(links[count++] != Items.NONE, "a link leads to something that is no element");
                    }
                }
                layers[layer] = Arrays.copyOf(links, count);
            }
            return layers;
        }

        private void turnTo(int wanted) {
            if (block != wanted) {
                block = wanted;
                context.fork().read(wanted, page);
                context.store().control().charge(1, 0);
            }
        }
    }
}
