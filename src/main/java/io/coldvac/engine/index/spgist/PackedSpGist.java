package io.coldvac.engine.index.spgist;

import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.PackedIndex;
import io.coldvac.engine.index.support.Box;
import io.coldvac.engine.index.support.KeySample;
import io.coldvac.engine.index.support.Network;
import io.coldvac.engine.index.support.Pages;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The size of a new SP-GiST index on points, ranges, addresses or text, by a model of its build. */
public final class PackedSpGist<K> implements PackedIndex {
    private static final int FIXED_PAGES = 3;
    private static final double KEYLESS_DENSITY = 0.6;

    /** How an operator class stores its keys. */
    interface Keys<K> {
        /** The key of a leaf in the chain that begins at this place. Its value lies from {@code at} to {@code end}. */
        @Nullable
        K read(long chain, Page page, int at, int end);

        /** Is shown every page of inner tuples before the keys are used. */
        default void noteInnerPage(int block, Page page) {}
    }

    private final Keys<K> keys;
    private final SpGistModel<K> model;
    private final KeySample<K> sample = new KeySample<>();

    private PackedSpGist(Keys<K> keys, Branching<K> branching, Build build) {
        this.keys = keys;
        model = new SpGistModel<>(branching, build.fillfactor(80));
    }

    /** Empty for another operator class. */
    public static Optional<PackedIndex> of(int blocks, Build build) {
        Keys<Box> points = (_, page, at, end) -> Box.ofPoint(page, at, end);
        Keys<Box> ranges = (_, page, at, end) -> Box.ofRange(page, at, end);
        Keys<Network> networks = (_, page, at, end) -> Network.of(page, at, at + 3, end);
        RadixKeys text = new RadixKeys();
        return Optional.ofNullable(
                switch (build.operatorClass()) {
                    case "spg_quad_config" -> new PackedSpGist<>(points, PlaneBranching.QUAD, build);
                    case "spg_kd_config" -> new PackedSpGist<>(points, PlaneBranching.KD, build);
                    case "spg_range_quad_config" -> new PackedSpGist<>(ranges, PlaneBranching.RANGE, build);
                    case "inet_spg_config" -> new PackedSpGist<>(networks, new NetworkBranching(), build);
                    case "spg_text_config" ->
                        blocks > RadixKeys.MAX_BLOCKS ? null : new PackedSpGist<>(text, text, build);
                    default -> null;
                });
    }

    @Override
    public void count(int block, Page page, long[] tids, int count, LongPredicate kept) {
        if (block == Pages.METAPAGE || page.maxOffset() == 0) {
            return;
        }
        if (!SpGistPage.isLeaf(page)) {
            keys.noteInnerPage(block, page);
            return;
        }
        int[] heads = chainHeads(page);
        for (int offset = 1; offset <= page.maxOffset(); offset++) {
            int start = page.item(offset, SpGistPage.STUB_BYTES);
            long tid = page.tid(start + SpGistPage.POINTER);
            if (SpGistPage.state(page, start) == SpGistPage.LIVE && kept.test(tid)) {
                int bytes = LinePointer.length(page.linePointer(offset));
                K key = SpGistPage.holdsNulls(page)
                        ? null
                        : keys.read(Tid.of(block, heads[offset]), page, start + SpGistPage.STUB_BYTES, start + bytes);
                sample.add(tid, bytes, key);
            }
        }
    }

    /** For each offset number, that of the first leaf in its chain. */
    private static int[] chainHeads(Page page) {
        int last = page.maxOffset();
        int[] next = new int[last + 1];
        boolean[] follows = new boolean[last + 1];
        for (int offset = 1; offset <= last; offset++) {
            int link = SpGistPage.next(page, page.item(offset, SpGistPage.STUB_BYTES));
            next[offset] = link <= last ? link : 0;
            follows[next[offset]] = true;
        }
        int[] heads = new int[last + 1];
        for (int head = 1; head <= last; head++) {
            for (int at = follows[head] ? 0 : head; at != 0 && heads[at] == 0; at = next[at]) {
                heads[at] = head;
            }
        }
        return heads;
    }

    @Override
    public long pages(Map<String, Number> figures, double keptShare) {
        sample.inHeapOrder().forEach(model::insert);
        double keyless = Math.floor(sample.keylessBytes() / KEYLESS_DENSITY / SpGistModel.PAGE_ROOM);
        return FIXED_PAGES + Math.round(model.pages() * sample.scale() + keyless);
    }

    /** How full a radix tree is depends on how many keys share each prefix, which a sample does not tell. */
    @Override
    public boolean isRough() {
        return !sample.isRepresentative() || (keys instanceof RadixKeys && sample.scale() > 1);
    }
}
