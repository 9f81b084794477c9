package io.coldvac.engine.verify;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.check.RowStatus;
import io.coldvac.engine.check.VisibilityBits;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageVisitor;
import org.jspecify.annotations.Nullable;

/** One worker's check of a table's heap pages. It reports each page's first fault. */
final class HeapChecker implements PageVisitor {
    private final Table table;
    private final Fork heap;
    private final Findings findings;
    private final RootSlots.@Nullable Slice slots;
    private final VisibilityBits map;
    private final HeapLayoutRules layout = new HeapLayoutRules();
    private final TransactionRules transactions;
    private final HotChainRules chains;
    private final VisibilityRules visibility;

    /** {@code slots} is null for a table without indexes. */
    HeapChecker(
            Cluster cluster,
            Table table,
            Fork heap,
            VisibilityBits map,
            RootSlots.@Nullable Slice slots,
            Findings findings) {
        RowStatus rows = new RowStatus(cluster);
        this.table = table;
        this.heap = heap;
        this.findings = findings;
        this.slots = slots;
        this.map = map;
        this.transactions = new TransactionRules(rows, table, cluster.control());
        this.chains = new HotChainRules(rows);
        this.visibility = new VisibilityRules(rows);
    }

    @Override
    public boolean visit(int block, Page page) {
        int bits = map.of(block);
        try {
            check(block, page, bits);
        } catch (Violation violation) {
            ColdvacException damage = heap.corrupt(block, String.valueOf(violation.getMessage()));
            findings.add(violation.type, table.database().name(), damage, violation.item == 0 ? null : violation.item);
        } catch (ColdvacException e) {
            ColdvacException placed = heap.corrupt(block, "");
            String place = placed.relation() + ", file " + placed.file() + ", block " + block + ": ";
            findings.add(
                    Finding.Type.TRANSACTION_ID,
                    table.database().name(),
                    new ColdvacException(
                            e.code(), place + e.getMessage(), e, placed.relation(), placed.file(), placed.block()),
                    null);
        }
        return false;
    }

    private void check(int block, Page page, int bits) throws Violation {
        if (!page.isNew()) {
            layout.check(page);
        }
        if (slots != null) {
            slots.record(block, page);
        }
        for (int item = 1; item <= page.maxOffset(); item++) {
            int linePointer = page.linePointer(item);
            if (LinePointer.state(linePointer) == LinePointer.NORMAL) {
                transactions.check(page, item, LinePointer.offset(linePointer));
            }
        }
        chains.check(block, page);
        visibility.check(page, bits);
    }

    @Override
    public void damaged(int block, ColdvacException damage) {
        findings.add(table.database().name(), damage);
    }
}
