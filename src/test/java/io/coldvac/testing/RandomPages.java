package io.coldvac.testing;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import java.util.Random;

/** Pages with line pointers, built from a seed. */
public final class RandomPages {
    private RandomPages() {}

    /** A page filled with items of one length, or of many. */
    public static Page filled(Random random, boolean uniform) {
        Page page = Page.allocate();
        page.initialize(random.nextBoolean() ? 0 : 16);
        int length = 1 + random.nextInt(random.nextBoolean() ? 40 : 400);
        while (page.gapBytes() >= Bytes.align(length) + 4 && random.nextInt(400) > 0) {
            page.setUpper(page.upper() - Bytes.align(length));
            page.setMaxOffset(page.maxOffset() + 1);
            page.setLinePointer(page.maxOffset(), LinePointer.of(page.upper(), LinePointer.NORMAL, length));
            for (int at = 0; at < length; at++) {
                page.putU8(page.upper() + at, random.nextInt());
            }
            length = uniform ? length : 1 + random.nextInt(120);
        }
        return page;
    }

    /** Takes the storage from some items, as pruning does. */
    public static void dropSome(Random random, Page page) {
        int percent = random.nextInt(101);
        for (int offset = 1; offset <= page.maxOffset(); offset++) {
            if (random.nextInt(100) < percent) {
                page.setLinePointer(offset, LinePointer.of(0, LinePointer.DEAD, 0));
            }
        }
    }

    public static Page noise(Random random) {
        Page page = Page.allocate();
        for (int at = 0; at < Page.BYTES; at += 8) {
            page.putI64(at, random.nextLong());
        }
        return page;
    }

    public static Page copy(Page page) {
        Page copy = Page.allocate();
        copy.copyFrom(page);
        return copy;
    }
}
