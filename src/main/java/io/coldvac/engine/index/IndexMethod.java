package io.coldvac.engine.index;

/** An index access method. Instances hold no state. */
public interface IndexMethod {
    /** Whether the index points at heap tuples. If not, it is not to be vacuumed. */
    default boolean holdsTids() {
        return true;
    }

    /** Begins to vacuum one index. Reads its metapage, and throws {@code ColdvacException} if that is damaged. */
    IndexVacuum vacuum(IndexContext context);

    /** Begins to read one index. Reads its metapage, and throws {@code ColdvacException} if that is damaged. */
    IndexReader reader(IndexContext context);
}
