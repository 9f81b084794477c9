package io.coldvac.engine.index.support;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.page.EditPass;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageEditor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;

/** A {@link PageEditor} for the structural pass, which names file and block when a page turns out to be damaged. */
public final class IndexEditor {
    private final PageEditor editor;
    private final Fork fork;

    private IndexEditor(PageEditor editor, Fork fork) {
        this.editor = editor;
        this.fork = fork;
    }

    /** Runs an {@link EditPass} of one part. */
    public static void run(IndexContext context, Consumer<IndexEditor> pass) {
        EditPass.run(context.store(), context.fork(), editor -> pass.accept(new IndexEditor(editor, context.fork())));
    }

    public static void runInParts(IndexContext context, int parts, ObjIntConsumer<IndexEditor> work) {
        EditPass.run(
                context.store(),
                context.fork(),
                context.maxHelpers(),
                parts,
                (editor, part) -> work.accept(new IndexEditor(editor, context.fork()), part));
    }

    /** The metapage is written only if {@code change} makes a difference. */
    public static void updateMetapage(IndexContext context, Consumer<Page> change) {
        run(context, editor -> editor.edit(Pages.METAPAGE, change));
    }

    /** Starts an atomic change of at most this many pages, and ends the one before. */
    public void begin(int maxPages) {
        editor.begin(maxPages);
    }

    /** A view that lasts until another page is asked for. */
    public Page read(int block) {
        return editor.read(block);
    }

    public <T> T read(int block, Function<Page, T> reader) {
        try {
            return reader.apply(editor.read(block));
        } catch (CorruptPageException e) {
            throw Pages.named(fork, block, e);
        }
    }

    /** A view that lasts until the next {@link #begin}. */
    public Page edit(int block) {
        return editor.edit(block);
    }

    public void edit(int block, Consumer<Page> change) {
        apply(change, block, editor.edit(block));
    }

    /** See {@link PageEditor#editShared}. */
    public void editShared(int block, Consumer<Page> change) {
        editor.editShared(block, page -> apply(change, block, page));
    }

    private void apply(Consumer<Page> change, int block, Page page) {
        try {
            change.accept(page);
        } catch (CorruptPageException e) {
            throw Pages.named(fork, block, e);
        }
    }

    /** Makes one change of each page, each sound by itself. */
    public void editEach(int[] blocks, Consumer<Page> change) {
        prefetch(blocks);
        for (int block : blocks) {
            begin(1);
            edit(block, change);
        }
    }

    /** The blocks come in the order of their use. */
    public void prefetch(int[] blocks) {
        editor.prefetch(blocks);
    }

    public ColdvacException corrupt(int block, String what) {
        return fork.corrupt(block, what);
    }
}
