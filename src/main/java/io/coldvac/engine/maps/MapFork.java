package io.coldvac.engine.maps;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.page.EditPass;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageEditor;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ZeroTail;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Whole-fork access to a visibility map or a free space map. Both can be rebuilt from the relation, so, as in
 * PostgreSQL, a damaged page counts as blank and is replaced. Each page is read once and then kept.
 */
public final class MapFork implements MapTarget {
    private static final int CONTENT_BYTES = Page.BYTES - Page.HEADER_BYTES;
    private static final Stored BLANK = new Stored(0, new byte[CONTENT_BYTES]);

    private final PageStore store;
    private final Fork fork;
    private final Consumer<String> warnings;

    /** The pages read so far, as the fork holds them now; null for a damaged one. */
    private final List<@Nullable Stored> stored = new ArrayList<>();

    @SuppressWarnings("ArrayRecordComponent")
    private record Stored(long lsn, byte[] contents) {}

    public MapFork(PageStore store, Fork fork, Consumer<String> warnings) {
        this.store = store;
        this.fork = fork;
        this.warnings = warnings;
    }

    /** Takes the bytes after one page's header, and does not change them. */
    public interface Reader {
        void accept(int block, byte[] contents);
    }

    public void read(Reader reader) {
        load();
        for (int block = 0; block < fork.blocks(); block++) {
            Stored page = stored.get(block);
            if (page != null) {
                reader.accept(block, page.contents());
            }
        }
    }

    /** Lengthens the fork to {@code minBlocks}, and writes each page whose contents change. */
    @Override
    public void write(int minBlocks, Writer writer) {
        load();
        store.extend(fork, minBlocks);
        while (stored.size() < fork.blocks()) {
            stored.add(BLANK);
        }
        if (fork.blocks() > 0) {
            EditPass.run(store, fork, editor -> rewrite(editor, writer));
        }
    }

    private void rewrite(PageEditor editor, Writer writer) {
        boolean changed = false;
        for (int block = 0; block < fork.blocks(); block++) {
            Stored old = stored.get(block);
            byte[] contents = new byte[CONTENT_BYTES];
            writer.fill(block, contents);
            if (old == null || !Arrays.equals(old.contents(), contents)) {
                if (!changed) {
                    ZeroTail.logBefore(store, fork);
                    changed = true;
                }
                editor.begin(1);
                Page page = editor.replace(block);
                page.initialize(0);
                page.setLsn(old == null ? 0 : old.lsn());
                MemorySegment.copy(contents, 0, page.bytes(), ValueLayout.JAVA_BYTE, Page.HEADER_BYTES, CONTENT_BYTES);
                stored.set(block, new Stored(page.lsn(), contents));
            }
        }
    }

    /** Reads the pages that have not been read yet. */
    private void load() {
        if (stored.size() >= fork.blocks()) {
            return;
        }
        EditPass.run(store, fork, editor -> {
            editor.prefetch(IntStream.range(stored.size(), fork.blocks()).toArray());
            while (stored.size() < fork.blocks()) {
                stored.add(readIfSound(editor, stored.size()));
            }
        });
    }

    private @Nullable Stored readIfSound(PageEditor editor, int block) {
        try {
            Page page = editor.read(block);
            return new Stored(
                    page.lsn(), page.bytes().asSlice(Page.HEADER_BYTES).toArray(ValueLayout.JAVA_BYTE));
        } catch (ColdvacException e) {
            if (e.code().kind() != ErrorCode.Kind.DAMAGED) {
                throw e;
            }
            warnings.accept(fork.relation().name() + ": block " + block + " of " + e.file()
                    + " is damaged, and is rebuilt from the relation. Check the storage.");
            return null;
        }
    }
}
