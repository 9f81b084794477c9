package io.coldvac.engine.kernel;

import io.coldvac.engine.edit.PageItems;
import io.coldvac.engine.format.Page;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Gets the vector kernel compiled, and has the plain one serve until then. Before that the vector kernel is emulated, a
 * hundred times slower, and workers that run into it hold up the very compiler that they wait for.
 */
public final class KernelPractice {
    /** The optimising compiler takes a loop after 600 calls, or later if it is busy. */
    private static final int ROUNDS = 1500;

    private static final int ITEMS = 300;
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private KernelPractice() {}

    /** Returns at once. Only the first call counts. The compiling takes a few seconds of a processor, after the delay. */
    public static void start(Duration delay) {
        if (!STARTED.getAndSet(true)) {
            PageKernels.use(PageKernels.PLAIN);
            Thread.ofPlatform().name("kernel-practice").daemon().start(() -> run(delay));
        }
    }

    private static void run(Duration delay) {
        try {
            Thread.sleep(delay);
        } catch (InterruptedException e) {
            return;
        }
        if (PageChecksum.isVectorized()) {
            practise(PageKernels.best());
            PageKernels.use(PageKernels.best());
        }
    }

    private static void practise(PageKernel kernel) {
        // Memory of the kind that scans use, since compiled code is discarded when it meets another.
        try (Arena arena = Arena.ofShared()) {
            Page page = new Page(arena.allocate(Page.BYTES, Long.SIZE));
            SplittableRandom random = new SplittableRandom(0);
            long[] words = new long[Page.WORDS];
            for (int round = 0; round < ROUNDS; round++) {
                round(kernel, page, words, random);
            }
        }
    }

    /** With varied sizes and contents, since the compiler only prepares for branches that it has seen taken. */
    private static void round(PageKernel kernel, Page page, long[] words, SplittableRandom random) {
        kernel.hashAndCopy(page, words);
        page.putI64(Long.BYTES * random.nextInt(Page.WORDS), random.nextLong());
        kernel.hash(page);
        kernel.differingWords(page, words, new long[Page.SECTORS]);
        kernel.hashAndCompare(page, words, new long[Page.SECTORS]);
        int[] moves = new int[random.nextInt(Long.SIZE)];
        int itemBytes = Long.BYTES * random.nextInt(1, 10);
        Arrays.setAll(moves, i -> ItemMoves.pack(0, (i + 1) * itemBytes, itemBytes));
        kernel.moveItems(words, moves, moves.length, itemBytes / Long.BYTES);

        int[] linePointers = new int[ITEMS + PageItems.SLACK];
        Arrays.setAll(linePointers, _ -> random.nextInt(Page.BYTES));
        int first = random.nextInt(2);
        int end = random.nextInt(1, ITEMS);
        kernel.search(new HeaderPair(), words, linePointers, first, Math.min(end, Long.SIZE));
        long[] marked = random.longs(Math.ceilDiv(ITEMS, Long.SIZE)).toArray();
        int[] listed = new int[linePointers.length];
        kernel.drop(linePointers, first, end, marked, Page.BYTES / 2, listed);
        kernel.listBelow(linePointers, end, Page.BYTES / 2, listed);
    }
}
