package io.coldvac.engine.index.methods;

import io.coldvac.engine.index.IndexMethod;
import io.coldvac.engine.index.bloom.BloomMethod;
import io.coldvac.engine.index.brin.BrinMethod;
import io.coldvac.engine.index.btree.BtreeMethod;
import io.coldvac.engine.index.gin.GinMethod;
import io.coldvac.engine.index.gist.GistMethod;
import io.coldvac.engine.index.hash.HashMethod;
import io.coldvac.engine.index.spgist.SpGistMethod;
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
