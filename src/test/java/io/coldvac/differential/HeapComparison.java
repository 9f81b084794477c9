package io.coldvac.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/**
 * Compares two copies of a heap of one segment, straight from their files, since a query would prune them. It masks
 * what may differ: LSNs, hint bits, where items lie within a page, trailing unused line pointers, and whatever the
 * server happens to freeze without being asked. Ours may be marked all-visible or frozen where theirs is not, but
 * never the other way round.
 */
final class HeapComparison {
    private static final int BLOCKS_PER_MAP_PAGE = (Page.BYTES - Page.HEADER_BYTES) * 4;

    private final HeapFacts heap;
    private final Side ours;
    private final Side theirs;

    private static final class Side {
        final byte[] main;
        final byte[] map;
        final Page page = Page.allocate();

        Side(TestCluster cluster, String path) {
            Path mapFile = cluster.dataDirectory().resolve(path + "_vm");
            try {
                main = Files.readAllBytes(cluster.dataDirectory().resolve(path));
                map = Files.exists(mapFile) ? Files.readAllBytes(mapFile) : new byte[0];
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        int blocks() {
            return main.length / Page.BYTES;
        }

        void moveTo(int block) {
            MemorySegment.copy(MemorySegment.ofArray(main), (long) block * Page.BYTES, page.bytes(), 0, Page.BYTES);
        }

        int mapBits(int block) {
            int at = block / BLOCKS_PER_MAP_PAGE * Page.BYTES + Page.HEADER_BYTES + block % BLOCKS_PER_MAP_PAGE / 4;
            return at < map.length ? (map[at] >> (block % 4 * 2)) & 3 : 0;
        }

        int linePointer(int offset) {
            return offset <= page.maxOffset() ? page.linePointer(offset) : 0;
        }

        String describe(int offset) {
            int pointer = linePointer(offset);
            int at = LinePointer.offset(pointer);
            return switch (LinePointer.state(pointer)) {
                case LinePointer.UNUSED -> "unused";
                case LinePointer.DEAD -> "dead";
                case LinePointer.REDIRECT -> "a redirect to " + at;
                default ->
                    "xmin %s xmax %s infomask %04x infomask2 %04x"
                            .formatted(
                                    Xids.toString(HeapTuple.xmin(page, at)),
                                    Xids.toString(HeapTuple.xmax(page, at)),
                                    HeapTuple.infomask(page, at),
                                    HeapTuple.infomask2(page, at));
            };
        }

        MemorySegment columns(int pointer) {
            int at = LinePointer.offset(pointer);
            return page.bytes().asSlice(at, LinePointer.length(pointer)).asSlice(HeapTuple.HEADER_BYTES - 1);
        }

        /** 1 if xmin is frozen, plus 2 if xmax is cleared. */
        int frozenParts(int pointer) {
            int at = LinePointer.offset(pointer);
            boolean xmin = (HeapTuple.infomask(page, at) & HeapTuple.XMIN_FROZEN) == HeapTuple.XMIN_FROZEN;
            return (xmin ? 1 : 0) | (HeapTuple.xmax(page, at) == 0 ? 2 : 0);
        }
    }

    HeapComparison(HeapFacts heap, TestCluster ours, TestCluster theirs) {
        this.heap = heap;
        this.ours = new Side(ours, heap.path());
        this.theirs = new Side(theirs, heap.path());
    }

    void assertSame(boolean frozen) {
        assertThat(ours.blocks()).as("blocks of " + heap.name()).isEqualTo(theirs.blocks());
        for (int block = 0; block < ours.blocks(); block++) {
            ours.moveTo(block);
            theirs.moveTo(block);
            for (int offset = Math.max(ours.page.maxOffset(), theirs.page.maxOffset()); offset > 0; offset--) {
                if (!itemsAgree(ours.linePointer(offset), theirs.linePointer(offset), frozen)) {
                    throw new AssertionError("%s, item (%d,%d): ours is %s, theirs is %s"
                            .formatted(heap.name(), block, offset, ours.describe(offset), theirs.describe(offset)));
                }
            }
            if ((theirs.mapBits(block) & ~ours.mapBits(block) & (frozen ? 3 : 1)) != 0) {
                throw new AssertionError("%s, block %d: our visibility bits are %d, theirs %d"
                        .formatted(heap.name(), block, ours.mapBits(block), theirs.mapBits(block)));
            }
        }
        assertThat(IntStream.range(ours.blocks(), ours.map.length * 4)
                        .filter(block -> ours.mapBits(block) != 0)
                        .findFirst())
                .as("visibility bits past the end of " + heap.name())
                .isEmpty();
    }

    private boolean itemsAgree(int our, int their, boolean frozen) {
        int state = LinePointer.state(our);
        if (state != LinePointer.state(their)) {
            return false;
        }
        if (state != LinePointer.NORMAL) {
            return state != LinePointer.REDIRECT || our == their;
        }
        return (heap.isUpdatedInPlace() || ours.columns(our).mismatch(theirs.columns(their)) < 0)
                && (!frozen || (theirs.frozenParts(their) & ~ours.frozenParts(our)) == 0);
    }
}
