package io.coldvac.index.methods;

import io.coldvac.index.IndexMethod;
import io.coldvac.index.bloom.BloomMethod;
import io.coldvac.index.brin.BrinMethod;
import io.coldvac.index.btree.BtreeMethod;
import io.coldvac.index.gin.GinMethod;
import io.coldvac.index.gist.GistMethod;
import io.coldvac.index.hash.HashMethod;
import io.coldvac.index.spgist.SpGistMethod;
import java.util.Map;
import java.util.Optional;

/** The access methods that coldvac understands. */
public final class IndexMethods {
    private static final Map<String, IndexMethod> BY_HANDLER = Map.of(
            "bthandler", new BtreeMethod(),
            "hashhandler", new HashMethod(),
            "ginhandler", new GinMethod(),
            "gisthandler", new GistMethod(),
            "spghandler", new SpGistMethod(),
            "brinhandler", new BrinMethod(),
            "blhandler", new BloomMethod());

    private IndexMethods() {}

    /** Goes by the C symbol of the handler function, such as "bthandler". */
    public static Optional<IndexMethod> byHandler(String handler) {
        return Optional.ofNullable(BY_HANDLER.get(handler));
    }
}
