package io.coldvac.index.support;

import io.coldvac.format.Page;
import io.coldvac.format.PageCompactor;
import io.coldvac.index.IndexReader;
import io.coldvac.storage.Fork;
import io.coldvac.storage.PageVisitor;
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
    protected static final class Worker {
        private final TidBatch batch;
        private final Figures figures = new Figures();
        private final PageCompactor compactor = new PageCompactor();
        private final Page copy = Page.allocate();

        private Worker(int maxTidsPerPage) {
            batch = new TidBatch(maxTidsPerPage);
        }

        public TidBatch batch() {
            return batch;
        }

        public Figures figures() {
            return figures;
        }

        /** Compacting a copy finds the items that lie outside the page's item space or overlap. */
        public void checkItemLayout(Page page) {
            copy.copyFrom(page);
            compactor.compact(copy);
        }
    }

    protected final int blocks;

    private final int maxTidsPerPage;
    private final Figures totals = new Figures();
    private long pagesChecked;

    protected ScanningReader(Fork fork, int maxTidsPerPage) {
        this.blocks = fork.blocks();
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
        Worker worker = new Worker(maxTidsPerPage);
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
