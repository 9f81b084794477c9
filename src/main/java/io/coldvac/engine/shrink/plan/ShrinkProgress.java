package io.coldvac.engine.shrink.plan;

/** Hears how far one table's shrink has come, from any thread. */
public interface ShrinkProgress {
    ShrinkProgress NONE = new ShrinkProgress() {};

    /** In their order. */
    enum Step {
        SCANNING_HEAP,
        MEASURING_INDEXES,
        MOVING_ROWS,
        REWRITING_INDEXES
    }

    default void enter(Step step) {}

    /** Two, unless the pass that measures the indexes writes them too. */
    default void indexPasses(int passes) {}

    default void scanned(int blocks) {}

    /** Counts source pages. */
    default void moved(int blocks) {}

    /** An estimate, which may add up to more than the index has. */
    default void indexed(int index, int blocks) {}
}
