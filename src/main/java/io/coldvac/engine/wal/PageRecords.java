package io.coldvac.engine.wal;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.wal.record.AllVisible;
import io.coldvac.engine.wal.record.EncodedRecord;
import io.coldvac.engine.wal.record.FullPageImages;
import io.coldvac.engine.wal.record.PageHole;
import io.coldvac.engine.wal.record.RecordType;
import io.coldvac.engine.wal.record.VisibleInMap;
import io.coldvac.engine.wal.record.WalCompression;
import io.coldvac.engine.wal.record.WalDialect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Chooses and encodes the records for batches of pages, as one cluster's settings call for. Any thread may use it. */
public final class PageRecords {
    private static final byte[] NO_MAIN_DATA = {};

    /** No items deleted, none updated. */
    private static final byte[] BTREE_VACUUM = new byte[4];

    /** For the records that go with a batch: a truncation, and what {@link StandbyGuard} adds. */
    private static final int BYTES_BESIDE = 160;

    private static final int[] NO_IMAGES = {};

    private final WalDialect dialect;
    private final WalCompression compression;
    private final boolean hasStandbys;
    private final VisibleInMap visibleInMap = new VisibleInMap();

    /** With checksums a torn page is unreadable, and pg_rewind needs an image of every page that changed. */
    private final boolean hintsNeedImages;

    /** A record, and the batch's pages that it holds and that get its LSN. */
    @SuppressWarnings("ArrayRecordComponent")
    record PageRecord(EncodedRecord encoded, int[] images) {}

    public PageRecords(ControlFile control, WalCompression compression) {
        this.dialect = WalDialect.of(control.version());
        this.compression = compression;
        this.hasStandbys = WalLayout.canBeShipped(control);
        this.hintsNeedImages = control.hasChecksums() || control.logsHints();
    }

    /** The WAL that the batch takes, or a little more, with its share of the page headers. */
    public long bytesOf(Batch batch) {
        long bytes = Stream.concat(deferredTo(batch), encode(batch).stream().map(PageRecord::encoded))
                .mapToLong(record -> Bytes.align(record.length()))
                .sum();
        return bytes == 0 && batch.kind() != Batch.Kind.TRUNCATE ? 0 : WalLayout.withPageHeaders(bytes + BYTES_BESIDE);
    }

    /** The records of earlier batches that must come just before this one's. */
    Stream<EncodedRecord> deferredTo(Batch batch) {
        return visibleInMap.before(batch);
    }

    List<PageRecord> encode(Batch batch) {
        List<PageRecord> records = new ArrayList<>();
        int[] whole = new int[batch.count()];
        int count = 0;
        for (int i = 0; i < batch.count(); i++) {
            if (!batch.hasHintsOnly(i) || needsImageForHints(batch.page(i))) {
                whole[count++] = i;
            } else if (batch.page(i).hasFlag(Page.ALL_VISIBLE)) {
                if (dialect.marksVisible()) {
                    records.add(
                            new PageRecord(AllVisible.encode(batch.relation().locator(), batch.block(i)), NO_IMAGES));
                } else {
                    visibleInMap.defer(batch.relation().locator(), batch.block(i));
                }
            }
        }
        if (count > 0) {
            addImages(batch, Arrays.copyOf(whole, count), records);
        }
        return records;
    }

    private boolean needsImageForHints(Page page) {
        return hintsNeedImages || wasNeverLogged(page);
    }

    /** The server may extend a table by a page that it then has no row for. A standby lacks that page. */
    private static boolean wasNeverLogged(Page page) {
        return page.lsn() == 0 && page.maxOffset() == 0;
    }

    private void addImages(Batch batch, int[] indexes, List<PageRecord> records) {
        boolean cleanupLocks =
                hasStandbys && StandbyGuard.needsCleanupLocks(batch) && (!batch.isAtomic() || batch.count() == 1);
        int step = cleanupLocks ? 1 : Batch.MAX_ATOMIC_PAGES;
        try (FullPageImages images = new FullPageImages(dialect, compression)) {
            for (int from = 0; from < indexes.length; from += step) {
                int[] some = Arrays.copyOfRange(indexes, from, Math.min(indexes.length, from + step));
                EncodedRecord record = cleanupLocks
                        ? underCleanupLock(images, batch, some)
                        : images.encode(RecordType.FULL_PAGE_IMAGES, batch, some, NO_MAIN_DATA);
                records.add(new PageRecord(record, some));
            }
        }
    }

    /** These records list no operations. Replay would not look at any: it takes the lock and restores the page. */
    private EncodedRecord underCleanupLock(FullPageImages images, Batch batch, int[] one) {
        return PageHole.isHeapPage(batch.page(one[0]))
                ? images.encode(RecordType.HEAP_PRUNE, batch, one, dialect.emptyPrune())
                : images.encode(RecordType.BTREE_VACUUM, batch, one, BTREE_VACUUM);
    }
}
