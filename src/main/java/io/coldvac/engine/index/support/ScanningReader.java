package io.coldvac.engine.index.support;

import io.coldvac.engine.edit.PageCompactor;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.page.PageVisitor;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** What all {@link IndexReader}s do alike: hand on each page's TIDs and add up the workers' figures. */
public abstract class ScanningReader implements IndexReader {
    /** One worker's check of one page after another. */
    @FunctionalInterface
    protected interface PageCheck {
        /** Puts the page's heap TIDs in the worker's batch, or throws {@link CorruptPageException}. */
        void check(int block, Page page);
    }

    /** What one worker needs for its checks. */
    protected final class Worker {
        private final TidBatch batch;
        private final Figures figures = new Figures();
        private final PageCompactor compactor = new PageCompactor();
        private final Page copy = Page.allocate();

        private Worker() {
            batch = new TidBatch(maxTidsPerPage);
        }

        public TidBatch batch() {
            return batch;
        }

        public Figures figures() {
            return figures;
        }

        /** Adds a page's items as pgstattuple counts them: an item is dead if a scan has marked it so. */
        public void countItems(Page page, int firstOffset) {
            for (int offset = firstOffset, last = page.maxOffset(); offset <= last; offset++) {
                int linePointer = page.linePointer(offset);
                boolean dead = LinePointer.state(linePointer) == LinePointer.DEAD;
                figures.add(dead ? Figure.DEAD_TUPLE_COUNT : Figure.TUPLE_COUNT, 1);
                figures.add(dead ? Figure.DEAD_TUPLE_LEN : Figure.TUPLE_LEN, LinePointer.length(linePointer));
            }
            figures.add(Figure.FREE_SPACE, Math.max(0, page.gapBytes() - reservedBytes));
        }

        /** Compacting a copy finds the items that lie outside the page's item space or overlap. */
        public void checkItemLayout(Page page) {
            copy.copyFrom(page);
            compactor.compact(copy);
        }
    }

    protected final int blocks;

    private final int maxTidsPerPage;
    /** Before 18, pgstattuple takes the room for one more line pointer off each page's free space. */
    private final int reservedBytes;

    private final Figures totals = new Figures();
    private long pagesChecked;

    protected ScanningReader(IndexContext context, int maxTidsPerPage) {
        this.blocks = context.fork().blocks();
        this.reservedBytes = context.version().has(Feature.EXACT_FREE_SPACE) ? 0 : 4;
        this.maxTidsPerPage = maxTidsPerPage;
    }

    /** Called once for each worker. */
    protected abstract PageCheck newCheck(Worker worker);

    protected abstract Map<Figure, Number> figures(Figures sums);

    /** Whether no page was damaged. Only then does the lack of a link mean anything. */
    protected final boolean sawEveryPage() {
        return pagesChecked == blocks;
    }

    @Override
    public final PageVisitor visitor(TidSink sink) {
        Worker worker = new Worker();
        PageCheck check = newCheck(worker);
        return new PageVisitor() {
            private long pages;

            @Override
            public boolean visit(int block, Page page) {
                TidBatch batch = worker.batch;
                batch.setCount(0);
                check.check(block, page);
                pages++;
                if (batch.count() > 0) {
                    worker.figures.add(Figure.HEAP_TIDS, batch.count());
                    sink.accept(block, batch.tids(), batch.count());
                }
                return false;
            }

            @Override
            public void finish() {
                totals.addAll(worker.figures);
                pagesChecked += pages;
            }
        };
    }

    @Override
    public final Map<String, Number> figures() {
        Map<Figure, Number> figures = new EnumMap<>(Figure.class);
        figures.putAll(figures(totals));
        figures.put(Figure.INDEX_SIZE, (long) blocks * Page.BYTES);
        Map<String, Number> labelled = new LinkedHashMap<>();
        figures.forEach((figure, value) -> labelled.put(figure.label(), value));
        return labelled;
    }
}
