package io.coldvac.engine.index.spgist;

import io.coldvac.engine.index.support.KeySample.Entry;
import java.util.List;
import java.util.function.ToIntFunction;

/** What an operator class decides about the shape of its tree. */
interface Branching<K> {
    /** The new inner tuple for these keys, as the number of the node that any key goes to. */
    ToIntFunction<K> split(List<K> keys, int level);

    /** Whether keys that all go to this node may still part on the next level. */
    default boolean consumes(int node) {
        return false;
    }

    default int leafBytes(Entry<K> entry, int level) {
        return entry.bytes();
    }

    default int nodeBytes() {
        return 8;
    }
}
