package io.coldvac.engine.kernel;

/** The kernel of this process, chosen when it is first needed. All kernels give the same results. */
public final class PageKernels {
    /** The system property that asks for the plain kernel. */
    public static final String SCALAR = "coldvac.scalar";

    public static final PageKernel CHOSEN = choose();

    private PageKernels() {}

    private static PageKernel choose() {
        // Without the optimising compiler the Vector API is emulated, far slower than plain code.
        boolean optimising = !System.getProperty("java.vm.info", "").matches(".*(emulated-client|interpreted).*");
        if (Boolean.getBoolean(SCALAR) || !optimising) {
            return new ScalarPageKernel(optimising);
        }
        try {
            return Class.forName("io.coldvac.engine.kernel.VectorPageKernel")
                    .asSubclass(PageKernel.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | LinkageError e) {
            System.getLogger(PageKernels.class.getName())
                    .log(System.Logger.Level.INFO, "Using scalar checksums: the Vector API did not load ({0})", e);
            return new ScalarPageKernel(optimising);
        }
    }
}
