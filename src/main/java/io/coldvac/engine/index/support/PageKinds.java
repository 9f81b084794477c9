package io.coldvac.engine.index.support;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;

/** What the scan found each page to be, in one byte. A page that it did not get through has the first constant. */
@SuppressWarnings("EnumOrdinal") // The ordinals never leave memory.
public final class PageKinds<K extends Enum<K>> {
    private final K[] constants;
    private final byte[] kinds;

    public PageKinds(Class<K> type, int blocks) {
        constants = requireNonNull(type.getEnumConstants());
        kinds = new byte[blocks];
    }

    public K get(int block) {
        return constants[kinds[block]];
    }

    public void set(int block, K kind) {
        kinds[block] = (byte) kind.ordinal();
    }

    /** The blocks of any of these kinds. */
    @SafeVarargs
    public final BitSet setOf(K... wanted) {
        int mask = 0;
        for (K kind : wanted) {
            mask |= 1 << kind.ordinal();
        }
        BitSet set = new BitSet();
        for (int block = 0; block < kinds.length; block++) {
            if ((mask >> kinds[block] & 1) != 0) {
                set.set(block);
            }
        }
        return set;
    }

    /** In ascending order. */
    public int[] blocksOf(K kind) {
        return setOf(kind).stream().toArray();
    }

    public int count(K kind) {
        return setOf(kind).cardinality();
    }
}
