package io.coldvac.engine.index.methods;

import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ForkType;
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
import io.coldvac.engine.index.hnsw.Distance;
import io.coldvac.engine.index.hnsw.HnswPage;
import io.coldvac.engine.index.hnsw.HnswReader;
import io.coldvac.engine.index.hnsw.HnswRewrite;
import io.coldvac.engine.index.hnsw.HnswVacuum;
import io.coldvac.engine.index.ivfflat.IvfflatLists;
import io.coldvac.engine.index.ivfflat.IvfflatReader;
import io.coldvac.engine.index.ivfflat.IvfflatRewrite;
import io.coldvac.engine.index.ivfflat.IvfflatVacuum;
import io.coldvac.engine.index.spgist.SpGistReader;
import io.coldvac.engine.index.spgist.SpGistRewrite;
import io.coldvac.engine.index.spgist.SpGistVacuum;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** The access methods that coldvac understands. */
public final class IndexMethods {
    static final String IVFFLAT = "vector:ivfflathandler";
    private static final String HNSW = Index.HNSW + " ";

    private static final Map<String, IndexMethod> BY_HANDLER = Map.of(
            "bthandler",
            new IndexMethod(BtreeVacuum::new, BtreeReader::new, BtreeRewrite::run),
            "hashhandler",
            new IndexMethod(HashVacuum::new, HashReader::new, HashRewrite::run),
            "ginhandler",
            new IndexMethod(GinVacuum::new, GinReader::new, GinRewrite::run),
            "gisthandler",
            new IndexMethod(GistVacuum::new, GistReader::new, GistRewrite::run),
            "spghandler",
            new IndexMethod(SpGistVacuum::new, SpGistReader::new, SpGistRewrite::run),
            "brinhandler",
            new IndexMethod(null, BrinReader::new, BrinRewrite::run),
            "blhandler",
            new IndexMethod(BloomVacuum::new, BloomReader::new, BloomRewrite::run),
            IVFFLAT,
            new IndexMethod(IvfflatVacuum::new, IvfflatReader::new, IvfflatRewrite::run));

    private IndexMethods() {}

    /** Goes by the C symbol of the handler function, such as "bthandler". */
    public static Optional<IndexMethod> byHandler(String handler) {
        return handler.startsWith(HNSW)
                ? Distance.bySymbol(handler.substring(HNSW.length())).map(IndexMethods::hnsw)
                : Optional.ofNullable(BY_HANDLER.get(handler));
    }

    private static IndexMethod hnsw(Distance distance) {
        return new IndexMethod(
                context -> new HnswVacuum(context, distance),
                context -> new HnswReader(context, distance),
                HnswRewrite::run);
    }

    /** Whether entries without rows stay in the index after a rewrite, until a vacuum links its graph round them. */
    public static boolean isGraph(Index index) {
        return index.handler().startsWith(HNSW);
    }

    /** Names each index of the table that coldvac cannot read, with its type. Empty if there is none. */
    public static Optional<String> unknownOf(PageStore store, Table table) {
        StringJoiner unknown = new StringJoiner(", ");
        for (Index index : table.indexes()) {
            unknownType(store, index).ifPresent(type -> unknown.add(index.qualifiedName() + " (" + type + ")"));
        }
        return unknown.length() == 0 ? Optional.empty() : Optional.of(unknown.toString());
    }

    /** If coldvac cannot read the index: its method, with what is unknown about it. This may read the metapage. */
    public static Optional<String> unknownType(PageStore store, Index index) {
        String method = index.method();
        if (byHandler(index.handler()).isEmpty()) {
            return Optional.of(
                    isGraph(index)
                            ? method + " with the distance function "
                                    + index.handler().substring(HNSW.length())
                            : method);
        }
        if (!isGraph(index) && !index.handler().equals(IVFFLAT)) {
            return Optional.empty();
        }
        try (Fork fork = store.open(index.file(), ForkType.MAIN)) {
            return (isGraph(index) ? HnswPage.PAGES : IvfflatLists.PAGES)
                    .unknownVersion(fork)
                    .map(version -> method + " in on-disk version " + Integer.toUnsignedString(version));
        } catch (ColdvacException e) {
            if (e.code().kind() != ErrorCode.Kind.DAMAGED) {
                throw e;
            }
            // Whoever goes on to read the index reports that. A job that leaves indexes alone need not fail.
            return Optional.empty();
        }
    }
}
