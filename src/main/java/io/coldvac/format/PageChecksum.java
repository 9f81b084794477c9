package io.coldvac.format;

/** PostgreSQL's data checksum, on the Vector API where that is available and fast. */
public final class PageChecksum {
    private static final PageHasher HASHER = choose();

    private PageChecksum() {}

    /** {@code block} counts from the start of the fork, not of the segment. */
    public static int compute(Page page, int block) {
        return fold(hash(page), block);
    }

    /** All 32 bits behind the checksum. They do not depend on the checksum field. */
    public static int hash(Page page) {
        return HASHER.hash(page);
    }

    public static int fold(int hash, int block) {
        return Integer.remainderUnsigned(hash ^ block, 65535) + 1;
    }

    public static boolean isVectorized() {
        return !(HASHER instanceof ScalarPageHasher);
    }

    private static PageHasher choose() {
        // Without the optimising compiler the Vector API is emulated, far slower than plain code.
        if (System.getProperty("java.vm.info", "").matches(".*(emulated-client|interpreted).*")
                || Boolean.getBoolean("coldvac.scalar")) {
            return new ScalarPageHasher();
        }
        try {
            return Class.forName("io.coldvac.format.VectorPageHasher")
                    .asSubclass(PageHasher.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | LinkageError e) {
            System.getLogger(PageChecksum.class.getName())
                    .log(System.Logger.Level.INFO, "Using scalar checksums: the Vector API did not load ({0})", e);
            return new ScalarPageHasher();
        }
    }
}
