package io.coldvac.engine.shrink.rewrite;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.relation.RelationFile;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One table's intent in the work directory, with the stage after it. How far the move has come is in the file's name, so
 * a step is recorded by a rename, which cannot tear and needs no space.
 */
public final class IntentFile {
    private static final Pattern NAME =
            Pattern.compile(Fence.INTENT_PREFIX + "(\\d+-\\d+-\\d+)-moved-(\\d{1,10})-staged-(\\d{1,9})");

    private final Site site;
    private final String table;
    private Path path;
    private long stageStart;
    private int moved;
    private int staged;

    private IntentFile(Site site, String table, Path path) {
        this.site = site;
        this.table = table;
        this.path = path;
    }

    /** For an intent that is yet to be {@linkplain #writeDraft written}. */
    public static IntentFile of(Site site, RelationFile heap) {
        String table = nameOf(heap.locator());
        return new IntentFile(site, table, site.workDirectory().resolve("draft-" + table));
    }

    /** The intents that are in force. */
    public static List<IntentFile> list(Site site) {
        return site.workFiles(Fence.INTENT_PREFIX).stream()
                .map(name -> named(site, name))
                .toList();
    }

    private static IntentFile named(Site site, String name) {
        Path path = site.workDirectory().resolve(name);
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            throw damaged(path);
        }
        IntentFile found = new IntentFile(site, requireNonNull(parts.group(1)), path);
        found.moved = Integer.parseInt(requireNonNull(parts.group(2)));
        found.staged = Integer.parseInt(requireNonNull(parts.group(3)));
        return found;
    }

    /** Writes the intent under a name that recovery passes over. The first {@link #record} puts it in force. */
    void writeDraft(Intent intent) {
        site.change("write", path, () -> {
            try (StorageFile file = site.storage().create(path, site.controlPath())) {
                placeStageAfter(SealedStream.write(file, out -> intent.writeTo(new DataOutputStream(out))));
            } catch (IOException e) {
                site.delete(path);
                throw e;
            }
        });
        noteWritten(stageStart);
    }

    public Intent read() {
        try (StorageFile file = site.storage().open(path, false)) {
            placeStageAfter(SealedStream.verify(file).orElseThrow(() -> damaged(path)));
            return Intent.readFrom(new DataInputStream(SealedStream.read(file)), site.layout());
        } catch (IOException e) {
            throw ColdvacException.io("read", path, e);
        }
    }

    private void placeStageAfter(long intentBytes) {
        stageStart = Math.ceilDiv(intentBytes, Page.BYTES) * Page.BYTES;
    }

    private static ColdvacException damaged(Path path) {
        String message = "An interrupted shrink cannot be finished: " + path + " is damaged. Copy the data directory"
                + " again with " + Fence.DIRECTORY + " in it, or restore it from a backup.";
        return new ColdvacException(ErrorCode.RECOVERY_FAILED, message, null, null, path.toString(), null);
    }

    /** How the work directory names a relation. */
    public static String nameOf(RelFileLocator locator) {
        return Integer.toUnsignedString(locator.tablespace()) + "-" + Integer.toUnsignedString(locator.database()) + "-"
                + Integer.toUnsignedString(locator.relNumber());
    }

    /** The destination pages before this one are durable in place. */
    int moved() {
        return moved;
    }

    /** So many pages from {@link #moved} on are durable in the stage, and their sources may be gone. */
    int staged() {
        return staged;
    }

    void record(int movedBlocks, int stagedBlocks) {
        Path next =
                path.resolveSibling(Fence.INTENT_PREFIX + table + "-moved-" + movedBlocks + "-staged-" + stagedBlocks);
        site.rename(path, next);
        path = next;
        site.barrier().changed(site.workDirectory());
        moved = movedBlocks;
        staged = stagedBlocks;
    }

    void writeStage(int slot, MemorySegment pages) {
        site.change("write", path, () -> {
            try (StorageFile file = site.storage().open(path, true)) {
                file.write(pages, stageStart + (long) slot * Page.BYTES);
            }
        });
        noteWritten(pages.byteSize());
    }

    private void noteWritten(long bytes) {
        site.barrier().written(path, bytes);
        site.control().io().journalBytes.add(bytes);
    }

    void readStage(int slot, MemorySegment pages) {
        try (StorageFile file = site.storage().open(path, false)) {
            file.read(pages, stageStart + (long) slot * Page.BYTES);
        } catch (IOException e) {
            throw ColdvacException.io("read", path, e);
        }
    }

    /** Gives the stage's room back. */
    void dropStage() {
        site.change("truncate", path, () -> {
            try (StorageFile file = site.storage().open(path, true)) {
                file.setLength(Math.min(file.size(), stageStart));
            }
        });
    }

    /** Not synced: an intent that a power cut brings back finds its work done. */
    void delete() {
        site.delete(path);
    }
}
