package io.coldvac.engine.verify;

import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.check.CheckRun;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.page.ScanRange;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The check of one index: its own structure once, and its entries against each window of the heap. */
final class IndexCheck implements AutoCloseable {
    private final CheckRun run;
    private final Table table;
    private final Index index;
    private final Fork fork;
    private final Findings findings;
    private @Nullable IndexReader firstReader;

    IndexCheck(CheckRun run, Table table, Index index, Findings findings) {
        this.run = run;
        this.table = table;
        this.index = index;
        this.findings = findings;
        this.fork = run.open(index.file(), index.pages());
    }

    int blocks() {
        return fork.blocks();
    }

    /** Only the pass for the table's first window reports what does not depend on the window. */
    ScanRange pass(RootSlots slots, int heapBlocks) {
        boolean first = slots.start() == 0;
        IndexReader reader = reader();
        Supplier<PageVisitor> visitors = () -> {
            PageVisitor contents = reader == null
                    ? (_, _) -> false
                    : reader.visitor(
                            (block, tids, count) -> checkEntries(block, tids, count, slots, first ? heapBlocks : -1));
            return new Tolerant(contents, first);
        };
        if (!first) {
            return ScanRange.whole(fork, visitors);
        }
        firstReader = reader;
        return run.counted(fork, 0, fork.blocks(), visitors);
    }

    /** Without a metapage to go by, only checksums and page headers can be checked. */
    private @Nullable IndexReader reader() {
        try {
            return run.reader(table, index, fork).orElse(null);
        } catch (ColdvacException damage) {
            findings.add(table.database().name(), damage);
            return null;
        }
    }

    /** Follows the first pass. */
    void checkLinks() {
        if (firstReader != null) {
            firstReader.checkLinks((block, what) -> report(Finding.Type.INDEX_STRUCTURE, block, what));
            firstReader = null;
        }
    }

    /** {@code heapBlocks} is -1, the highest block number, if entries past the end have been reported already. */
    private void checkEntries(int block, long[] tids, int count, RootSlots slots, int heapBlocks) {
        int faults = 0;
        long example = 0;
        for (int i = count - 1; i >= 0; i--) {
            if ((heapBlocks >= 0 && tids[i] >= Tid.of(heapBlocks, 0)) || slots.excludes(tids[i])) {
                faults++;
                example = tids[i];
            }
        }
        if (faults > 0) {
            String target = slots.excludes(example) ? "an unused or heap-only slot" : "past the end";
            String others = faults == 1 ? "" : " (" + faults + " entries of this page lead to no row)";
            report(
                    Finding.Type.INDEX_ENTRY,
                    block,
                    "an entry points at " + Tid.toString(example) + ", which is " + target + " of "
                            + table.qualifiedName() + others);
        }
    }

    private void report(Finding.Type type, int block, String what) {
        findings.add(type, table.database().name(), fork.corrupt(block, what), null);
    }

    @Override
    public void close() {
        fork.close();
    }

    /** Turns a damaged page into a finding, so that the scan goes on. */
    private final class Tolerant implements PageVisitor {
        private final PageVisitor contents;
        private final boolean reports;

        Tolerant(PageVisitor contents, boolean reports) {
            this.contents = contents;
            this.reports = reports;
        }

        @Override
        public boolean visit(int block, Page page) {
            return contents.visit(block, page);
        }

        @Override
        public void damaged(int block, ColdvacException damage) {
            if (reports) {
                findings.add(table.database().name(), damage);
            }
        }

        @Override
        public void endRun() {
            contents.endRun();
        }

        @Override
        public void finish() {
            contents.finish();
        }
    }
}
