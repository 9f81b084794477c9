package io.coldvac.engine.index.bloom;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.RewriteSource;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.TidRemap;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.page.PageReader;
import io.coldvac.engine.tid.TidMap;
import java.util.BitSet;

/** Rewrites a bloom index. Its tuples have no order and its pages no links, so the live ones are packed. */
public final class BloomRewrite {
    private final BloomLayout layout;
    private final NewFork target;
    private final TidRemap remap;
    private final Page packed = Page.allocate();

    private BloomRewrite(RewriteSource source, NewFork target) {
        this.layout = BloomLayout.read(source.fork());
        this.target = target;
        this.remap = new TidRemap(layout.capacity(), source.tids());
    }

    public static RewriteStats run(RewriteSource source, NewFork target) {
        return new BloomRewrite(source, target).rewrite(source.fork());
    }

    private RewriteStats rewrite(Fork fork) {
        target.reserve();
        BloomLayout.initialize(packed);
        PageReader reader = new PageReader(fork, target.control());
        reader.namingDamage(() -> {
            for (int block = Pages.METAPAGE + 1; block < fork.blocks(); block++) {
                Page page = reader.read(block);
                if (BloomLayout.isInUse(page)) {
                    pack(page);
                }
            }
        });
        int[] withRoom = remap.remaining() % layout.capacity() == 0 ? new int[0] : new int[] {endPage()};
        Page metapage = reader.read(Pages.METAPAGE);
        BloomLayout.setPagesWithRoom(metapage, withRoom);
        target.put(Pages.METAPAGE, metapage);
        return remap.stats(target, new BitSet());
    }

    private void pack(Page page) {
        layout.collect(page, remap.batch);
        remap.apply();
        long[] tids = remap.batch.tids();
        for (int i = 0; i < remap.batch.count(); i++) {
            if (tids[i] != TidMap.DEAD && layout.append(page, i, tids[i], packed) == layout.capacity()) {
                endPage();
            }
        }
    }

    private int endPage() {
        int block = target.reserve();
        target.put(block, packed);
        BloomLayout.initialize(packed);
        return block;
    }
}
