package io.coldvac.engine.index.methods;

import io.coldvac.engine.index.IndexMethod;
import io.coldvac.engine.index.bloom.BloomReader;
import io.coldvac.engine.index.bloom.BloomRewrite;
import io.coldvac.engine.index.bloom.BloomVacuum;
import io.coldvac.engine.index.brin.BrinReader;
import io.coldvac.engine.index.brin.BrinRewrite;
import io.coldvac.engine.index.btree.BtreeReader;
import io.coldvac.engine.index.btree.BtreeRewrite;
import io.coldvac.engine.index.btree.BtreeVacuum;
import io.coldvac.engine.index.gin.GinReader;
import io.coldvac.engine.index.gin.GinRewrite;
import io.coldvac.engine.index.gin.GinVacuum;
import io.coldvac.engine.index.gist.GistReader;
import io.coldvac.engine.index.gist.GistRewrite;
import io.coldvac.engine.index.gist.GistVacuum;
import io.coldvac.engine.index.hash.HashReader;
import io.coldvac.engine.index.hash.HashRewrite;
import io.coldvac.engine.index.hash.HashVacuum;
import io.coldvac.engine.index.spgist.SpGistReader;
import io.coldvac.engine.index.spgist.SpGistRewrite;
import io.coldvac.engine.index.spgist.SpGistVacuum;
import java.util.Map;
import java.util.Optional;

/** The access methods that coldvac understands. */
public final class IndexMethods {
    private static final Map<String, IndexMethod> BY_HANDLER = Map.of(
            "bthandler", new IndexMethod(BtreeVacuum::new, BtreeReader::new, BtreeRewrite::run),
            "hashhandler", new IndexMethod(HashVacuum::new, HashReader::new, HashRewrite::run),
            "ginhandler", new IndexMethod(GinVacuum::new, GinReader::new, GinRewrite::run),
            "gisthandler", new IndexMethod(GistVacuum::new, GistReader::new, GistRewrite::run),
            "spghandler", new IndexMethod(SpGistVacuum::new, SpGistReader::new, SpGistRewrite::run),
            "brinhandler", new IndexMethod(null, BrinReader::new, BrinRewrite::run),
            "blhandler", new IndexMethod(BloomVacuum::new, BloomReader::new, BloomRewrite::run));

    private IndexMethods() {}

    /** Goes by the C symbol of the handler function, such as "bthandler". */
    public static Optional<IndexMethod> byHandler(String handler) {
        return Optional.ofNullable(BY_HANDLER.get(handler));
    }
}
