package io.coldvac.fault;

import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;

/** Damages bytes where readers are most likely to trust them: lengths, counts, flags and links. */
final class Mutator {
    private static final int[] EDGES = {
        0,
        1,
        2,
        3,
        7,
        8,
        23,
        24,
        255,
        291,
        292,
        2048,
        8191,
        8192,
        0x7FFF,
        0x8000,
        0xFFFF,
        -1,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE
    };

    private final RandomGenerator random;

    Mutator(RandomGenerator random) {
        this.random = random;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Changes one page of a relation, which keeps a good checksum, and returns its number. */
    int mutatePage(SimulatedStorage storage, String file) {
        Content content = storage.content(file).orElseThrow();
        int blocks = (int) (content.size() / Page.BYTES);
        // Metapages and roots come first.
        int block = random.nextInt(random.nextInt(4) == 0 ? Math.min(blocks, 3) : blocks);
        storage.editPage(file, block, page -> {
            switch (random.nextInt(40)) {
                case 0 -> page.bytes().fill((byte) 0);
                case 1 -> content.read(page.bytes(), (long) random.nextInt(blocks) * Page.BYTES);
                default -> {
                    for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
                        change(page.bytes().asByteBuffer(), placeIn(page), blocks);
                    }
                }
            }
        });
        return block;
    }

    private int placeIn(Page page) {
        int items = Math.clamp(page.maxOffset(), 1, Page.MAX_LINE_POINTERS);
        int linePointer = page.linePointer(random.nextInt(1, items + 1));
        return switch (random.nextInt(10)) {
            case 0 -> random.nextInt(10, Page.HEADER_BYTES);
            case 1 -> Page.HEADER_BYTES + random.nextInt(56);
            case 2, 3 -> Page.HEADER_BYTES + random.nextInt(4 * items);
            case 4, 5 -> Math.min(page.special(), Page.BYTES - 8) + random.nextInt(16);
            case 6, 7 -> LinePointer.offset(linePointer) + random.nextInt(24);
            case 8 -> LinePointer.offset(linePointer) + random.nextInt(LinePointer.length(linePointer) + 1);
            default -> random.nextInt(Page.BYTES);
        };
    }

    /** Changes a few of the first {@code span} bytes, or now and then the length. */
    byte[] mutateBytes(byte[] original, int span) {
        int reach = Math.min(span, original.length);
        if (reach < Integer.BYTES || random.nextInt(12) == 0) {
            return Arrays.copyOf(original, random.nextInt(reach + 16));
        }
        byte[] bytes = original.clone();
        for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
            change(ByteBuffer.wrap(bytes), random.nextInt(reach), 64);
        }
        return bytes;
    }

    /** {@code small} bounds the values that could pass for a block number. */
    private void change(ByteBuffer buffer, int place, int small) {
        buffer.order(ByteOrder.LITTLE_ENDIAN);
        int at = Math.min(place, buffer.limit() - Integer.BYTES);
        int value = switch (random.nextInt(4)) {
            case 0 -> EDGES[random.nextInt(EDGES.length)];
            case 1 -> random.nextInt(small + 2);
            case 2 -> buffer.getInt(at & ~1) + random.nextInt(-8, 9);
            default -> random.nextInt();
        };
        switch (random.nextInt(4)) {
            case 0 -> buffer.put(at, (byte) (buffer.get(at) ^ (1 << random.nextInt(8))));
            case 1 -> buffer.put(at, (byte) value);
            case 2 -> buffer.putShort(at & ~1, (short) value);
            default -> buffer.putInt(at & ~3, value);
        }
    }
}
