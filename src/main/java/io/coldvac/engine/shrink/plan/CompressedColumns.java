package io.coldvac.engine.shrink.plan;

import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.format.Decompression;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** Tells from one row of each page in which columns the heap compresses values that an index would not. */
public final class CompressedColumns {
    /** An insert compresses a longer value for an index too. */
    private static final int INDEX_TARGET_BYTES = 510;

    /** Fewer compressed values than one in so many would hardly show in an index's size. */
    private static final int RAREST = 16;

    private final List<Column> columns;
    private final AtomicLongArray compressed;
    private final AtomicLong rows = new AtomicLong();

    public CompressedColumns(List<Column> columns) {
        this.columns = columns;
        this.compressed = new AtomicLongArray(columns.size());
    }

    /** For one thread, which passes it to {@link #sample}. */
    TupleValues newReader() {
        return new TupleValues(columns);
    }

    void sample(TupleValues tuple, Page page, int linePointer) {
        tuple.locate(page, LinePointer.offset(linePointer), LinePointer.length(linePointer));
        rows.incrementAndGet();
        for (int column = 0; column < tuple.count(); column++) {
            if (tuple.isCompressed(page, column)
                    && Decompression.rawBytes(page.i32(tuple.start(column) + Integer.BYTES)) <= INDEX_TARGET_BYTES) {
                compressed.incrementAndGet(column);
            }
        }
    }

    /** A bit for each column of an index that stores one of them. {@code sources} count from 1, and 0 is an expression. */
    int among(List<Integer> sources) {
        int bits = 0;
        for (int i = 0; i < sources.size(); i++) {
            int column = sources.get(i) - 1;
            if (column >= 0 && column < columns.size() && compressed.get(column) * RAREST > rows.get()) {
                bits |= 1 << i;
            }
        }
        return bits;
    }
}
