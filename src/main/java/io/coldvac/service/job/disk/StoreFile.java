package io.coldvac.service.job.disk;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** H2's file with the writes that it has not taken yet. These outlive a channel, since a start opens the file twice. */
final class StoreFile {
    /** Enough for the results of the jobs that are running. Beyond it, writers wait. */
    private static final long MAX_BACKLOG_BYTES = 64L << 20;

    private static final long RETRY_MILLIS = 500;

    /** Without bytes, a truncation. */
    private record Write(long position, @Nullable ByteBuffer bytes) {
        int length() {
            return bytes == null ? 0 : bytes.limit();
        }
    }

    private final Path reserve;
    private final Deque<Write> backlog = new ArrayDeque<>();
    private long backlogBytes;
    private @Nullable FileChannel channel;
    private volatile @Nullable String failure;

    StoreFile(Path reserve) {
        this.reserve = reserve;
    }

    /** Why writes are waiting, or null if the file has them all. */
    @Nullable
    String failure() {
        return failure;
    }

    synchronized void write(FileChannel target, ByteBuffer source, long position) throws IOException {
        ByteBuffer bytes = source.slice();
        source.position(source.limit());
        add(target, new Write(position, bytes));
    }

    synchronized void truncate(FileChannel target, long length) throws IOException {
        add(target, new Write(length, null));
    }

    private void add(FileChannel target, Write write) throws IOException {
        channel = target;
        if (drain(target) && perform(target, write)) {
            return;
        }
        // H2 reuses its buffer.
        ByteBuffer bytes = write.bytes();
        ByteBuffer copy = bytes == null
                ? null
                : ByteBuffer.allocate(bytes.limit()).put(bytes).flip();
        backlog.add(new Write(write.position(), copy));
        backlogBytes += write.length();
        while (backlogBytes > MAX_BACKLOG_BYTES && !drain(target)) {
            try {
                wait(RETRY_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
        }
    }

    /** Tries the waiting writes again. */
    synchronized void catchUp() {
        try {
            if (channel != null) {
                drain(channel);
            }
        } catch (ClosedChannelException closed) {
            // H2's next write brings another.
            channel = null;
        }
    }

    private boolean drain(FileChannel target) throws ClosedChannelException {
        for (Write next = backlog.peek(); next != null && perform(target, next); next = backlog.peek()) {
            backlogBytes -= backlog.remove().length();
        }
        if (backlog.isEmpty()) {
            failure = null;
        }
        return backlog.isEmpty();
    }

    /** A write that failed half way is repeated whole. */
    private boolean perform(FileChannel target, Write write) throws ClosedChannelException {
        try {
            ByteBuffer bytes = write.bytes();
            if (bytes == null) {
                target.truncate(write.position());
            } else {
                for (ByteBuffer rest = bytes.duplicate(); rest.hasRemaining(); ) {
                    var _ = target.write(rest, write.position() + rest.position());
                }
            }
            return true;
        } catch (ClosedChannelException e) {
            throw e;
        } catch (IOException e) {
            if (reserve.toFile().delete()) {
                return perform(target, write);
            }
            failure = String.valueOf(e.getMessage());
            return false;
        }
    }

    synchronized long size(FileChannel source) throws IOException {
        long size = source.size();
        for (Write write : backlog) {
            size = write.bytes() == null
                    ? Math.min(size, write.position())
                    : Math.max(size, write.position() + write.length());
        }
        return size;
    }

    synchronized int read(FileChannel source, ByteBuffer target, long position) throws IOException {
        if (backlog.isEmpty()) {
            return source.read(target, position);
        }
        long left = size(source) - position;
        if (left <= 0) {
            return -1;
        }
        int length = (int) Math.min(target.remaining(), left);
        ByteBuffer view = ByteBuffer.allocate(length);
        for (int read = 0; read >= 0 && view.hasRemaining(); ) {
            read = source.read(view, position + view.position());
        }
        for (Write write : backlog) {
            ByteBuffer bytes = write.bytes();
            long from = Math.max(position, write.position());
            long to = Math.min(position + length, write.position() + write.length());
            if (bytes != null && from < to) {
                view.put((int) (from - position), bytes, (int) (from - write.position()), (int) (to - from));
            }
        }
        target.put(view.array());
        return length;
    }
}
