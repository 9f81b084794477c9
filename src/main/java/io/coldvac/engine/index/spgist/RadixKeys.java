package io.coldvac.engine.index.spgist;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.KeySample.Entry;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The radix tree for text. A leaf holds only the end of its string, and the way down to it spells the rest. */
final class RadixKeys implements PackedSpGist.Keys<RadixKeys.Text>, Branching<RadixKeys.Text> {
    /** Every node of the old tree is kept in memory. */
    static final int MAX_BLOCKS = 4096;

    private static final int END = -1;
    private static final int LONGEST_SHORT_VALUE = 126;

    /** A way down that is longer than this is cut off. In a damaged index it may be a circle. */
    private static final int MAX_BYTES = 1024;

    /** A node, with the bytes that it adds to the strings below it, one in each character. */
    private record Step(long from, String bytes) {}

    /** A leaf's string, which is put together when it is first needed. */
    final class Text {
        private final long chain;
        private final int storedBytes;
        private String bytes;
        private boolean whole;

        private Text(long chain, String end) {
            this.chain = chain;
            storedBytes = valueBytes(end.length());
            bytes = end;
        }

        private String bytes() {
            Step step = whole ? null : steps.get(chain);
            for (int depth = 0; step != null && depth + bytes.length() < MAX_BYTES; depth++) {
                bytes = step.bytes() + bytes;
                step = steps.get(step.from());
            }
            whole = true;
            return bytes;
        }
    }

    /** By the place that they lead to. */
    private final Map<Long, Step> steps = new ConcurrentHashMap<>();

    @Override
    public void noteInnerPage(int block, Page page) {
        for (int offset = 1; offset <= page.maxOffset(); offset++) {
            int start = page.item(offset, SpGistPage.STUB_BYTES);
            if (SpGistPage.state(page, start) == SpGistPage.LIVE && !SpGistPage.holdsNulls(page)) {
                long from = Tid.of(block, offset);
                int at = start + SpGistPage.INNER_HEADER_BYTES;
                String prefix = value(page, at, Math.min(Page.BYTES, at + SpGistPage.prefixBytes(page, start)));
                SpGistPage.forEachNode(page, offset, node -> {
                    int label = (short) page.u16(node + IndexTuple.HEADER_BYTES);
                    steps.put(page.tid(node), new Step(from, label < 0 ? prefix : prefix + (char) label));
                });
            }
        }
    }

    @Override
    public @Nullable Text read(long chain, Page page, int at, int end) {
        return end - at > MAX_BYTES ? null : new Text(chain, value(page, at, end));
    }

    /** The contents of a varlena, or as much of them as lies before {@code end}. */
    private static String value(Page page, int at, int end) {
        if (end - at < Integer.BYTES) {
            return "";
        }
        boolean small = (page.u8(at) & 1) != 0;
        int header = small ? 1 : Integer.BYTES;
        int length = Math.clamp(small ? page.u8(at) >> 1 : page.i32(at) >>> 2, header, end - at);
        return new String(
                page.bytes().asSlice(at + header, length - header).toArray(ValueLayout.JAVA_BYTE),
                StandardCharsets.ISO_8859_1);
    }

    private static int valueBytes(int length) {
        return Bytes.align(length + (length > LONGEST_SHORT_VALUE ? Integer.BYTES : 1));
    }

    @Override
    public ToIntFunction<Text> split(List<Text> keys, int level) {
        return key -> level < key.bytes().length() ? key.bytes().charAt(level) : END;
    }

    @Override
    public boolean consumes(int node) {
        return node != END;
    }

    @Override
    public int leafBytes(Entry<Text> entry, int level) {
        Text key = entry.key();
        return entry.bytes()
                - key.storedBytes
                + valueBytes(Math.max(0, key.bytes().length() - level));
    }

    @Override
    public int nodeBytes() {
        return 16;
    }
}
