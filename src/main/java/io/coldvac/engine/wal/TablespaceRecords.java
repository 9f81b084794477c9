package io.coldvac.engine.wal;

import static java.util.stream.Collectors.groupingBy;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Lsns;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.wal.record.RecordType;
import io.coldvac.engine.wal.record.WalRecord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Finds the server's records of CREATE TABLESPACE, on every timeline. Each page says where its first record begins, so
 * no chain of records is followed, and no long record, early switch, overwritten continuation or gap hides what comes
 * after it.
 */
public final class TablespaceRecords {
    private static final int WINDOW_BYTES = 1 << 20;

    /** Is told of each record. The location of a tablespace that lies in pg_tblspc itself is empty. */
    public interface Visitor {
        void created(int oid, String location) throws IOException;
    }

    private final Storage storage;
    private final WalLayout layout;
    private final Visitor visitor;

    public TablespaceRecords(Storage storage, Path walDirectory, ControlFile control, Visitor visitor) {
        this.storage = storage;
        this.layout = new WalLayout(walDirectory, control);
        this.visitor = visitor;
    }

    /** Visits the records from {@code redo} on. {@code check} runs before each segment, and may throw. */
    public void search(long redo, Runnable check) throws IOException {
        Map<Long, List<String>> segments = new TreeMap<>(storage.list(layout.directory()).stream()
                .filter(name -> name.matches("[0-9A-F]{24}"))
                .collect(groupingBy(layout::startOf)));
        for (Map.Entry<Long, List<String>> timelines : segments.entrySet()) {
            long start = timelines.getKey();
            if (start < layout.segmentStart(redo)) {
                continue;
            }
            for (String name : timelines.getValue()) {
                check.run();
                searchSegment(name, segments.getOrDefault(start + layout.segmentBytes(), List.of()), redo);
            }
        }
    }

    /** @param successors the next segment on each timeline, in any of which the last record may end */
    private void searchSegment(String name, List<String> successors, long redo) throws IOException {
        long start = layout.startOf(name);
        long end = start + layout.segmentBytes();
        WalReader reader = reader(name, name, WINDOW_BYTES);
        if (!reader.isWritten(start)) {
            return;
        }
        for (long page = Math.max(start, WalLayout.pageStart(redo)); page < end; page += WalLayout.PAGE_BYTES) {
            if (!reader.isWritten(page)) {
                continue;
            }
            long at = page <= redo ? layout.recordStart(redo) : reader.firstRecord(page);
            while (at < page + WalLayout.PAGE_BYTES) {
                int length = reader.length(at);
                if (length < WalRecord.HEADER_BYTES) {
                    break;
                }
                if (layout.recordEnd(at, Math.min(length, WalRecord.MAX_BYTES)) <= end) {
                    visit(reader, at);
                } else {
                    visitLast(name, successors, at);
                }
                at += Bytes.align(Math.min(length, WalLayout.PAGE_BYTES));
            }
        }
    }

    private void visitLast(String name, List<String> successors, long at) throws IOException {
        for (String successor : successors) {
            visit(reader(name, successor, WalLayout.PAGE_BYTES), at);
        }
    }

    private WalReader reader(String name, String successor, int windowBytes) {
        long start = layout.startOf(name);
        return new WalReader(
                storage,
                layout,
                windowBytes,
                lsn -> layout.directory().resolve(layout.segmentStart(lsn) == start ? name : successor));
    }

    private void visit(WalReader reader, long at) throws IOException {
        if (!reader.claimsType(at, RecordType.CREATE_TABLESPACE)) {
            return;
        }
        if (reader.length(at) > WalRecord.MAX_BYTES && reader.continuesOnNextPage(at)) {
            throw unreadable(at);
        }
        Optional<WalRecord> record = reader.read(at);
        if (record.isPresent()) {
            ByteBuffer data = record.get()
                    .dataWithoutBlocks()
                    .filter(found -> found.remaining() > Integer.BYTES)
                    .orElseThrow(() -> unreadable(at));
            int oid = data.getInt();
            visitor.created(oid, StandardCharsets.UTF_8.decode(data).toString().split("\0", 2)[0]);
        }
    }

    private static ColdvacException unreadable(long at) {
        return new ColdvacException(
                ErrorCode.RECOVERY_FAILED,
                "The WAL record at " + Lsns.format(at) + " creates a tablespace, but is not as PostgreSQL writes"
                        + " it, so coldvac cannot tell where. Use another backup.");
    }
}
