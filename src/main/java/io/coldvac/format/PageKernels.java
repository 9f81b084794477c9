package io.coldvac.format;

/** Picks the kernel, once. */
final class PageKernels {
    static final PageKernel BEST = choose();

    private PageKernels() {}

    private static PageKernel choose() {
        // Without the optimising compiler the Vector API is emulated, far slower than plain code.
        if (System.getProperty("java.vm.info", "").matches(".*(emulated-client|interpreted).*")
                || Boolean.getBoolean("coldvac.scalar")) {
            return new ScalarPageKernel();
        }
        try {
            return Class.forName("io.coldvac.format.VectorPageKernel")
                    .asSubclass(PageKernel.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | LinkageError e) {
            System.getLogger(PageKernels.class.getName())
                    .log(System.Logger.Level.INFO, "Using scalar checksums: the Vector API did not load ({0})", e);
            return new ScalarPageKernel();
        }
    }
}
