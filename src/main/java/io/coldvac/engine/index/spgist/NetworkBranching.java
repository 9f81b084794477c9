package io.coldvac.engine.index.spgist;

import io.coldvac.engine.index.support.Network;
import java.util.List;
import java.util.function.ToIntFunction;

/** The trie for {@code inet}, whose leaves hold whole addresses. */
final class NetworkBranching implements Branching<Network> {
    @Override
    public ToIntFunction<Network> split(List<Network> keys, int level) {
        return key -> key.branch(level);
    }

    @Override
    public boolean consumes(int node) {
        return node != Network.END;
    }
}
