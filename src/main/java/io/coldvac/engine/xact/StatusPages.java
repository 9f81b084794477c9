package io.coldvac.engine.xact;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.layout.ClusterLayout;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * One of the server's directories of status pages, such as pg_xact, behind a cache that needs no lock. A page has one
 * slot, given by its number; two threads that miss at once both read it, which is harmless.
 */
final class StatusPages {
    static final int SHORT_NAMES = 4;
    static final int LONG_NAMES = 15;

    private final Storage storage;
    private final ClusterLayout layout;
    private final String name;
    private final int nameDigits;
    private final AtomicReferenceArray<@Nullable Cached> slots;
    private volatile @Nullable Path directory;

    private static final class Cached {
        final long number;
        final ByteBuffer bytes = ByteBuffer.allocate(Page.BYTES).order(ByteOrder.LITTLE_ENDIAN);

        Cached(long number) {
            this.number = number;
        }
    }

    /** {@code slots} is a power of two. */
    StatusPages(Storage storage, ClusterLayout layout, String name, int nameDigits, int slots) {
        this.storage = storage;
        this.layout = layout;
        this.name = name;
        this.nameDigits = nameDigits;
        this.slots = new AtomicReferenceArray<>(slots);
    }

    /** The page, which all threads share: read it at absolute positions only. */
    ByteBuffer page(long number) {
        int slot = (int) number & (slots.length() - 1);
        Cached cached = slots.get(slot);
        if (cached == null || cached.number != number) {
            cached = read(number);
            slots.set(slot, cached);
        }
        return cached.bytes;
    }

    /** The file that holds a page, relative to the data directory. */
    String file(long page) {
        return name + "/" + segmentName(page);
    }

    private String segmentName(long page) {
        String digits = Long.toHexString(page / ControlFile.SLRU_SEGMENT_PAGES).toUpperCase(Locale.ROOT);
        return "0".repeat(Math.max(0, nameDigits - digits.length())) + digits;
    }

    private Cached read(long number) {
        Path found = directory;
        if (found == null) {
            found = layout.inside(name);
            directory = found;
        }
        Cached page = new Cached(number);
        int block = Math.floorMod(number, ControlFile.SLRU_SEGMENT_PAGES);
        try (StorageFile segment = storage.open(found.resolve(segmentName(number)), false)) {
            segment.read(MemorySegment.ofArray(page.bytes.array()), (long) block * Page.BYTES);
            return page;
        } catch (NoSuchFileException e) {
            throw missing(number, "does not exist");
        } catch (EOFException e) {
            throw missing(number, "ends before block " + block);
        } catch (IOException e) {
            throw ColdvacException.io("read", file(number), e);
        }
    }

    private ColdvacException missing(long page, String what) {
        return SmallFiles.damaged(
                ErrorCode.TRANSACTION_STATUS_MISSING, file(page), what + ", so how its transactions ended is unknown");
    }
}
