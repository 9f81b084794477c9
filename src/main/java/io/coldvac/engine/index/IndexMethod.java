package io.coldvac.engine.index;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An index access method. One whose indexes do not point at heap tuples has no vacuum, and the table of one without a
 * rewrite cannot be shrunk.
 */
public record IndexMethod(
        @Nullable Function<IndexContext, IndexVacuum> newVacuum,
        Function<IndexContext, IndexReader> newReader,
        @Nullable IndexRewrite rewrite) {
    public boolean holdsTids() {
        return newVacuum != null;
    }

    /** Begins to vacuum one index. Reads its metapage, and throws {@code ColdvacException} if that is damaged. */
    public IndexVacuum vacuum(IndexContext context) {
        return requireNonNull(newVacuum, "an index without TIDs is not vacuumed")
                .apply(context);
    }

    /** Begins to read one index. Reads its metapage, and throws {@code ColdvacException} if that is damaged. */
    public IndexReader reader(IndexContext context) {
        return newReader.apply(context);
    }
}
