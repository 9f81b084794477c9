package io.coldvac.engine.page;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.work.Workers;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/**
 * Changes to one fork in parts that can run side by side, each with a {@link PageEditor} of its own. A page that one
 * part changes must not be used by another, except through {@link PageEditor#editShared}.
 */
public final class EditPass {
    /** A part should change about this many pages. */
    public static final int PART_PAGES = 256;

    final PageStore store;
    final Fork fork;

    /** A part's first read of a page need not wait for the batches of other parts. */
    final long sequenceAtStart;

    private final Map<Integer, Page> shared = new HashMap<>();

    private EditPass(PageStore store, Fork fork) {
        this.store = store;
        this.fork = fork;
        this.sequenceAtStart = fork.lastSequence();
    }

    /** Runs and commits parts 0 to {@code parts - 1}. */
    public static void run(PageStore store, Fork fork, int maxHelpers, int parts, ObjIntConsumer<PageEditor> work) {
        EditPass pass = new EditPass(store, fork);
        long affordable = store.options().bufferBytes() / PageEditor.MOST_BYTES - 1;
        int helpers = Math.clamp(affordable, 0, maxHelpers);
        Workers.run(store.control(), helpers, parts, part -> pass.runPart(editor -> work.accept(editor, part)));
    }

    /** Runs and commits a pass of one part, on this thread. If it throws, the change that it was in is dropped. */
    public static void run(PageStore store, Fork fork, Consumer<PageEditor> work) {
        new EditPass(store, fork).runPart(work);
    }

    private void runPart(Consumer<PageEditor> work) {
        try (PageEditor editor = new PageEditor(this)) {
            work.accept(editor);
            editor.finish();
        }
    }

    /** A shared page as it was last committed. The caller holds this pass's monitor while it uses the view. */
    Page committed(int block) {
        return shared.computeIfAbsent(block, _ -> {
            Page page = Page.allocate();
            fork.read(block, page, sequenceAtStart);
            return page;
        });
    }
}
