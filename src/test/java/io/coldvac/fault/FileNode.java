package io.coldvac.fault;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A file. Its storage's lock guards it. */
final class FileNode implements Node {
    static final int SECTOR_BYTES = 512;

    /** A write, or a change of length if {@code bytes} is null. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Change(long position, byte @Nullable [] bytes) {}

    private Content visible;
    private Content durable;
    private final List<Change> unsynced = new ArrayList<>(0);

    /** Whether a failed fsync has left bytes that readers see and no later fsync will store. */
    private boolean diverged;

    FileNode(Content content) {
        this.visible = content;
        this.durable = content;
    }

    Content content() {
        return visible;
    }

    void write(long position, byte[] bytes) {
        visible = visible.write(position, bytes);
        unsynced.add(new Change(position, bytes));
    }

    void setLength(long length) {
        visible = visible.withSize(length);
        unsynced.add(new Change(length, null));
    }

    @Override
    public void syncAll() {
        durable = diverged ? stored(Loss.NONE, new SplittableRandom(0)) : visible;
        unsynced.clear();
    }

    /** As on Linux: some data is lost, yet stays in the cache, marked clean. The length is not data. */
    void failSync(RandomGenerator random) {
        durable = stored(Loss.TORN, random).withSize(visible.size());
        unsynced.clear();
        diverged = true;
    }

    @Override
    public void cutPower(Loss loss, RandomGenerator random) {
        durable = loss == Loss.NONE && !diverged ? visible : stored(loss, random);
        visible = durable;
        unsynced.clear();
        diverged = false;
    }

    private Content stored(Loss loss, RandomGenerator random) {
        Content content = durable;
        for (Change change : unsynced) {
            byte[] bytes = change.bytes();
            if (bytes == null) {
                content = loss.keeps(random) ? content.withSize(change.position()) : content;
            } else if (loss == Loss.TORN) {
                content = tear(content, change.position(), bytes, random);
            } else if (loss.keeps(random)) {
                content = content.write(change.position(), bytes);
            }
        }
        return content;
    }

    private static Content tear(Content before, long position, byte[] bytes, RandomGenerator random) {
        // The new length may have reached the device without the data.
        long end = position + bytes.length;
        Content grown = before.withSize(Math.max(before.size(), end));
        byte[] mixed = new byte[bytes.length];
        grown.read(MemorySegment.ofArray(mixed), position);
        long length = random.nextBoolean() ? grown.size() : before.size();
        // A long write seldom keeps its start under even odds, and a log ends at its first gap.
        double odds = random.nextBoolean() ? 0.5 : 0.97;
        for (int at = 0; at < bytes.length; ) {
            int count = (int) Math.min(bytes.length - at, SECTOR_BYTES - (position + at) % SECTOR_BYTES);
            if (random.nextDouble() < odds) {
                System.arraycopy(bytes, at, mixed, at, count);
                length = Math.max(length, position + at + count);
            }
            at += count;
        }
        return grown.write(position, mixed).withSize(length);
    }

    @Override
    public FileNode copy() {
        FileNode copy = new FileNode(durable);
        copy.visible = visible;
        copy.unsynced.addAll(unsynced);
        copy.diverged = diverged;
        return copy;
    }
}
