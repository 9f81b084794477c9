package io.coldvac.engine.maps;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageEditor;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.page.ScanRange;
import io.coldvac.engine.page.ZeroTail;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Whole-fork access to a visibility map or a free space map. Both can be rebuilt from the relation, so, as in
 * PostgreSQL, a damaged page counts as blank and is replaced.
 */
public final class MapFork {
    private final PageStore store;
    private final Fork fork;
    private final Consumer<String> warnings;
    private final BitSet damaged = new BitSet();

    public MapFork(PageStore store, Fork fork, Consumer<String> warnings) {
        this.store = store;
        this.fork = fork;
        this.warnings = warnings;
    }

    /** Takes the bytes after one page's header. */
    public interface Reader {
        void accept(int block, byte[] contents);
    }

    /** Fills in the bytes after one page's header, given those that it has now. */
    public interface Writer {
        void update(int block, byte[] contents);
    }

    public void read(Reader reader) {
        byte[] contents = new byte[Page.BYTES - Page.HEADER_BYTES];
        PageVisitor visitor = new PageVisitor() {
            @Override
            public boolean visit(int block, Page page) {
                copyContents(page, contents);
                reader.accept(block, contents);
                return false;
            }

            @Override
            public void damaged(int block, ColdvacException damage) {
                noteDamage(block, damage);
            }
        };
        store.scan(List.of(ScanRange.whole(fork, () -> visitor)), 0);
    }

    /** Lengthens the fork to {@code minBlocks}, and writes each page whose contents change. */
    public void write(int minBlocks, Writer writer) {
        store.extend(fork, minBlocks);
        byte[] old = new byte[Page.BYTES - Page.HEADER_BYTES];
        byte[] contents = new byte[old.length];
        try (PageEditor editor = store.edit(fork)) {
            boolean changed = false;
            for (int block = 0; block < fork.blocks(); block++) {
                boolean sound = readOrBlank(editor, block, old);
                System.arraycopy(old, 0, contents, 0, old.length);
                writer.update(block, contents);
                if (!sound || !Arrays.equals(old, contents)) {
                    if (!changed) {
                        ZeroTail.logBefore(store, fork);
                        changed = true;
                    }
                    editor.begin(1);
                    Page page = sound ? editor.edit(block) : editor.replace(block);
                    page.initialize(0);
                    MemorySegment.copy(
                            contents, 0, page.bytes(), ValueLayout.JAVA_BYTE, Page.HEADER_BYTES, contents.length);
                }
            }
            editor.finish();
        }
    }

    private boolean readOrBlank(PageEditor editor, int block, byte[] contents) {
        try {
            copyContents(editor.read(block), contents);
            return true;
        } catch (ColdvacException e) {
            noteDamage(block, e);
            Arrays.fill(contents, (byte) 0);
            return false;
        }
    }

    private void noteDamage(int block, ColdvacException failure) {
        if (failure.code().kind() != ErrorCode.Kind.DAMAGED) {
            throw failure;
        }
        if (!damaged.get(block)) {
            damaged.set(block);
            warnings.accept(fork.relation().name() + ": block " + block + " of " + failure.file()
                    + " is damaged, and is rebuilt from the relation. Check the storage.");
        }
    }

    private static void copyContents(Page page, byte[] contents) {
        MemorySegment.copy(page.bytes(), ValueLayout.JAVA_BYTE, Page.HEADER_BYTES, contents, 0, contents.length);
    }
}
