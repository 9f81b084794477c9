package io.coldvac.engine.options;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that one setting takes, in every spelling. */
public interface ValueType {
    /** The canonical form of a value from JSON or a command line, or null if it is none of this type's. */
    @Nullable
    Object read(Object value);

    /** What is accepted, as a phrase that follows "must be". */
    String expected();

    /** The JSON type of the canonical form. */
    String jsonType();

    /** All canonical forms, for a type that is a choice among words. */
    default List<String> words() {
        return List.of();
    }

    /** Like {@link #read}, but a bad value is an error that names the setting and says what it takes. */
    default Object require(String name, Object value) {
        Object canonical = read(value);
        if (canonical == null) {
            throw new ColdvacException(
                    ErrorCode.INVALID_OPTION, name + " must be " + expected() + ", not " + Spelling.quote(value) + ".");
        }
        return canonical;
    }
}
