package io.coldvac.engine.relation;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.work.IoCounters;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The files of one fork, each of a fixed number of blocks but the last. They are opened when first used. */
public final class Segments {
    /** Pages are read, visited and committed in aligned runs of this many blocks, which fit a core's own cache. */
    public static final int RUN_BLOCKS = 64;

    private final Storage storage;
    private final RelationFile relation;
    private final ForkType type;
    private final PgVersion version;
    private final Path directory;
    private final int segmentBlocks;
    private final boolean writable;
    private final IoCounters io;
    private final Map<Integer, StorageFile> open = new ConcurrentHashMap<>();

    private final DirectFiles direct;

    public Segments(
            Storage storage,
            ControlFile control,
            RelationFile relation,
            ForkType type,
            boolean writable,
            IoCounters io) {
        this.storage = storage;
        this.relation = relation;
        this.type = type;
        this.version = control.version();
        this.directory = relation.directory();
        this.segmentBlocks = control.segmentBlocks();
        this.writable = writable;
        this.io = io;
        this.direct = new DirectFiles(storage, segment -> relation.segmentPath(type, segment), segmentBlocks, writable);
    }

    public int segmentOf(int block) {
        return block / segmentBlocks;
    }

    /** The file's name within the data directory. */
    public String name(int segment) {
        return relation.locator().relativePath(version) + RelationFile.segmentSuffix(type, segment);
    }

    public Path directory() {
        return directory;
    }

    /** Checks the files and returns the fork's length in blocks. */
    public int measure(boolean refuseShared) {
        long[] sizes = RelationFile.walk(segment -> sizeOf(segment, refuseShared));
        long blocks = 0;
        for (int segment = 0; segment < sizes.length; segment++) {
            long size = sizes[segment];
            if (size > 0 && blocks != (long) segment * segmentBlocks) {
                throw refusal(
                        ErrorCode.CORRUPT_FILE,
                        segmentOf((int) blocks),
                        "is shorter than a segment, but a later one holds data. Copy the data directory again, whole");
            }
            if (size > (long) segmentBlocks * Page.BYTES || !endsInWholePages(segment, size)) {
                throw refusal(
                        ErrorCode.CORRUPT_FILE,
                        segment,
                        "has an impossible length of " + size + " bytes, which ends in block "
                                + (blocks + size / Page.BYTES) + ". Copy the data directory again, whole");
            }
            blocks += size / Page.BYTES;
            if (blocks > Integer.MAX_VALUE - RUN_BLOCKS) {
                throw refusal(
                        ErrorCode.LIMIT_EXCEEDED,
                        segment,
                        "takes the relation past 16 TB. Use PostgreSQL's own VACUUM");
            }
        }
        if (sizes.length == 0 ? type == ForkType.MAIN : sizeOf(sizes.length + 1, false) > 0) {
            throw failure("open", sizes.length, new NoSuchFileException(name(sizes.length)));
        }
        return (int) blocks;
    }

    /** A full disk can leave PostgreSQL with part of a zero page, which it ignores. Part of a real page is damage. */
    private boolean endsInWholePages(int segment, long size) {
        byte[] tail = new byte[(int) (size % Page.BYTES)];
        if (tail.length == 0 || type != ForkType.MAIN) {
            return true;
        }
        try {
            file(segment).read(MemorySegment.ofArray(tail), size - tail.length);
        } catch (IOException e) {
            throw failure("read", segment, e);
        }
        return Arrays.equals(tail, new byte[tail.length]);
    }

    /** -1 if the file does not exist. */
    private long sizeOf(int segment, boolean refuseShared) {
        FileStatus status;
        try {
            status = storage.status(relation.segmentPath(type, segment)).orElse(null);
        } catch (IOException e) {
            throw failure("examine", segment, e);
        }
        if (status == null) {
            return -1;
        }
        if (status.type() != FileStatus.Type.FILE) {
            throw refusal(ErrorCode.LINK_NOT_ALLOWED, segment, "is not a regular file. Put a real copy in its place");
        }
        if (refuseShared && status.hardLinks() > 1) {
            throw refusal(
                    ErrorCode.HARD_LINKED_FILE,
                    segment,
                    "has " + status.hardLinks()
                            + " hard links, so writing it would change another copy too. Vacuum a real copy, or remove the other links");
        }
        return status.size();
    }

    private StorageFile file(int segment) {
        return open.computeIfAbsent(segment, _ -> {
            try {
                return storage.open(relation.segmentPath(type, segment), writable);
            } catch (IOException e) {
                throw failure("open", segment, e);
            }
        });
    }

    /** Opens the first file now, so that a lack of permission shows before anything is logged. */
    public void checkAccess() {
        file(0);
    }

    public void read(int block, MemorySegment target) {
        transfer("read", block, target, StorageFile::read);
        io.reads.increment();
        io.bytesRead.add(target.byteSize());
    }

    public void write(int block, MemorySegment source) {
        transfer("write", block, source, StorageFile::write);
        io.writes.increment();
        io.bytesWritten.add(source.byteSize());
    }

    public DirectFiles direct() {
        return direct;
    }

    private interface Transfer {
        void run(StorageFile file, MemorySegment memory, long position) throws IOException;
    }

    private void transfer(String action, int firstBlock, MemorySegment memory, Transfer transfer) {
        for (long done = 0; done < memory.byteSize(); ) {
            int block = firstBlock + (int) (done / Page.BYTES);
            long position = (long) (block % segmentBlocks) * Page.BYTES;
            long bytes = Math.min(memory.byteSize() - done, (long) segmentBlocks * Page.BYTES - position);
            try {
                // The ordinary descriptor is opened in any case, since its sync reports only errors that came later.
                StorageFile cached = file(segmentOf(block));
                StorageFile bypass = direct.fileFor(block, memory);
                transfer.run(bypass != null ? bypass : cached, memory.asSlice(done, bytes), position);
            } catch (IOException e) {
                throw failure(action + " block " + block + " of", segmentOf(block), e);
            }
            done += bytes;
        }
    }

    /** Adds zero pages, really allocated, so that a full disk shows now and not once their contents are logged. */
    public void extend(int from, int to) {
        MemorySegment zeros = MemorySegment.ofArray(new byte[Page.BYTES]);
        for (int block = from; block < to; block++) {
            int segment = segmentOf(block);
            try {
                if (block == from || block % segmentBlocks == 0) {
                    if (sizeOf(segment, true) < 0) {
                        open.put(segment, storage.create(relation.segmentPath(type, segment), relation.path()));
                    }
                    // The length comes first, so that no failure leaves part of a page.
                    file(segment).setLength(lengthOf(segment, to));
                }
                file(segment).write(zeros, (long) (block % segmentBlocks) * Page.BYTES);
            } catch (IOException e) {
                throw failure("extend", segment, e);
            }
        }
    }

    /** Later files are emptied, last first, and stay, as they do under PostgreSQL. */
    public void truncate(int from, int to) {
        for (int segment = segmentOf(from - 1); segment >= segmentOf(to); segment--) {
            try {
                file(segment).setLength(lengthOf(segment, to));
            } catch (IOException e) {
                throw failure("truncate", segment, e);
            }
        }
    }

    private long lengthOf(int segment, int forkBlocks) {
        return (long) Math.clamp(forkBlocks - (long) segment * segmentBlocks, 0, segmentBlocks) * Page.BYTES;
    }

    void sync(int segment) {
        try {
            file(segment).sync();
            io.syncs.increment();
        } catch (IOException e) {
            throw failure("fsync", segment, e);
        }
    }

    public void close() {
        direct.takeOpenFiles().forEach(Segments::closeQuietly);
        open.values().forEach(Segments::closeQuietly);
        open.clear();
    }

    public static void closeQuietly(Closeable file) {
        try {
            file.close();
        } catch (IOException e) {
            // What was written is synced through another descriptor or has been, or the job has already failed.
            System.getLogger(Segments.class.getName()).log(System.Logger.Level.DEBUG, "close failed", e);
        }
    }

    private ColdvacException failure(String action, int segment, IOException cause) {
        ColdvacException plain = ColdvacException.io(action, name(segment), cause);
        return new ColdvacException(
                plain.code(), relation.name() + ": " + plain.getMessage(), cause, relation.name(), name(segment), null);
    }

    private ColdvacException refusal(ErrorCode code, int segment, String what) {
        String message = relation.name() + ": file " + name(segment) + " " + what + ".";
        return new ColdvacException(code, message, null, relation.name(), name(segment), null);
    }
}
