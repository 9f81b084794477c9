package io.coldvac.engine.log;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.relation.Redo;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Reads a {@link Journal} back after a crash. Memory is bounded by the journal's size. */
final class JournalRedo {
    private record Target(RelFileLocator locator, ForkType fork, int block) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Contents(Path path, long generation, byte[] array) {
        ByteBuffer bytes() {
            return ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    private record Source(PageDelta.Entry entry, Path path) {}

    private final Storage storage;
    private final Path directory;

    /** Only a page's last description counts: an earlier delta need not fit what has been written since. */
    private final Map<Target, Source> pages = new LinkedHashMap<>();

    private final List<Target> truncations = new ArrayList<>();

    JournalRedo(Storage storage, Path directory) {
        this.storage = storage;
        this.directory = directory;
    }

    void run(Redo redo) throws IOException {
        List<Contents> files = new ArrayList<>();
        for (int index = 0; index < 2; index++) {
            read(Journal.file(directory, index)).ifPresent(files::add);
        }
        files.sort(Comparator.comparingLong(Contents::generation));
        for (Contents file : files) {
            makeDurable(file, parse(file));
        }
        if (!files.isEmpty()) {
            storage.syncDirectory(directory);
        }
        // A page that a truncation removes may be half gone, and nothing is written to such a page afterwards.
        for (Target cut : truncations) {
            redo.truncate(cut.locator(), cut.fork(), cut.block());
        }
        Page page = Page.allocate();
        for (Map.Entry<Target, Source> next : pages.entrySet()) {
            rebuild(redo, next.getKey(), next.getValue(), page);
        }
        redo.sync();
    }

    private Optional<Contents> read(Path path) throws IOException {
        if (storage.status(path).isEmpty()) {
            return Optional.empty();
        }
        byte[] all = storage.readBytes(path, Journal.FILE_BYTES + (1 << 20));
        ByteBuffer bytes = ByteBuffer.wrap(all).order(ByteOrder.LITTLE_ENDIAN);
        int headerEnd = Math.min(all.length, Journal.FILE_HEADER_BYTES);
        // The header is one sector, so a crash leaves it whole, old or blank. A blank one was never synced.
        if (all.length < Journal.FILE_HEADER_BYTES
                || Arrays.equals(all, 0, headerEnd, new byte[headerEnd], 0, headerEnd)) {
            return Optional.empty();
        }
        if (bytes.getLong(0) == Journal.MAGIC && bytes.getInt(8) > Journal.VERSION) {
            throw new ColdvacException(
                    ErrorCode.UNSUPPORTED_FORMAT,
                    path + " has format version " + bytes.getInt(8)
                            + ", which a later coldvac wrote. Recover with that release.",
                    null,
                    null,
                    path.toString(),
                    null);
        }
        long generation = bytes.getLong(12);
        if (bytes.getLong(0) != Journal.MAGIC || bytes.getInt(20) != Journal.crc(generation, 0, bytes.slice(0, 20))) {
            throw damaged(path, "has a damaged header");
        }
        return Optional.of(new Contents(path, generation, all));
    }

    /** Returns where the good records end. */
    private int parse(Contents file) {
        ByteBuffer bytes = file.bytes();
        int at = Journal.FILE_HEADER_BYTES;
        while (bytes.limit() - at >= Journal.RECORD_HEADER_BYTES) {
            int length = bytes.getInt(at);
            if (length < Journal.RECORD_HEADER_BYTES
                    || length > bytes.limit() - at
                    || bytes.getInt(at + 4) != Journal.crc(file.generation(), at, bytes.slice(at + 8, length - 8))) {
                break;
            }
            try {
                parseRecord(file, at, at + length);
            } catch (IndexOutOfBoundsException e) {
                throw damaged(file.path(), "has a malformed record at byte " + at);
            }
            at += length;
        }
        return at;
    }

    private void parseRecord(Contents file, int start, int end) {
        ByteBuffer bytes = file.bytes();
        byte kind = bytes.get(start + 8);
        ForkType fork = ForkType.ofNumber(bytes.get(start + 9)).orElseThrow(IndexOutOfBoundsException::new);
        RelFileLocator locator =
                new RelFileLocator(bytes.getInt(start + 10), bytes.getInt(start + 14), bytes.getInt(start + 18));
        Objects.checkIndex(kind - Journal.PAGES, 2);
        if (kind == Journal.TRUNCATE) {
            truncations.add(new Target(locator, fork, Objects.checkIndex(bytes.getInt(start + 22), Integer.MAX_VALUE)));
        }
        for (int at = start + Journal.RECORD_HEADER_BYTES; at < end; ) {
            PageDelta.Entry entry = new PageDelta.Entry(file.array(), at);
            at = Objects.checkIndex(entry.end(), end + 1);
            pages.put(
                    new Target(locator, fork, Objects.checkIndex(entry.block(), Integer.MAX_VALUE)),
                    new Source(entry, file.path()));
        }
    }

    /** What a killed process or a failed fsync left may be only in the system's cache, and marked clean there. */
    private void makeDurable(Contents file, int length) throws IOException {
        try (StorageFile opened = storage.open(file.path(), true)) {
            MemorySegment bytes = MemorySegment.ofArray(file.array());
            for (int at = 0; at < length; at += RunBuffer.BYTES) {
                opened.write(bytes.asSlice(at, Math.min(RunBuffer.BYTES, length - at)), at);
            }
            opened.sync();
        }
    }

    private static void rebuild(Redo redo, Target target, Source source, Page page) throws IOException {
        if (!redo.readPage(target.locator(), target.fork(), target.block(), page) && target.fork() == ForkType.MAIN) {
            return;
        }
        boolean rebuilt;
        try {
            rebuilt = source.entry().applyTo(page);
        } catch (IndexOutOfBoundsException e) {
            rebuilt = false;
        }
        if (!rebuilt) {
            throw damaged(
                    source.path(),
                    "does not fit block " + target.block() + " of relation file "
                            + Integer.toUnsignedString(target.locator().relNumber())
                            + target.fork().suffix() + ", which was changed or damaged after the crash");
        }
        redo.writePage(target.locator(), target.fork(), target.block(), page);
    }

    private static ColdvacException damaged(Path path, String what) {
        String message = "The journal " + path + " " + what + ". The cluster stays fenced; restore it from a backup.";
        return new ColdvacException(ErrorCode.RECOVERY_FAILED, message, null, null, path.toString(), null);
    }
}
