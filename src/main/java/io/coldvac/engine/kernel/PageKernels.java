package io.coldvac.engine.kernel;

import org.jspecify.annotations.Nullable;

/** Which kernel is in use. All give the same results, so that can change at any moment. */
public final class PageKernels {
    static final PageKernel PLAIN = new ScalarPageKernel();

    private static volatile @Nullable PageKernel chosen;

    private PageKernels() {}

    /** The best one, unless {@link #use} has said otherwise. */
    public static PageKernel inUse() {
        PageKernel kernel = chosen;
        return kernel != null ? kernel : best();
    }

    static void use(PageKernel kernel) {
        chosen = kernel;
    }

    /** The quickest, once it is compiled. */
    static PageKernel best() {
        return Best.KERNEL;
    }

    /** Apart, so that the Vector API is loaded only when it is asked for. */
    private static final class Best {
        static final PageKernel KERNEL = load();

        private static PageKernel load() {
            // Without the optimising compiler the Vector API is emulated, far slower than plain code.
            if (System.getProperty("java.vm.info", "").matches(".*(emulated-client|interpreted).*")
                    || Boolean.getBoolean("coldvac.scalar")) {
                return PLAIN;
            }
            try {
                return Class.forName("io.coldvac.engine.kernel.VectorPageKernel")
                        .asSubclass(PageKernel.class)
                        .getDeclaredConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException | LinkageError e) {
                System.getLogger(PageKernels.class.getName())
                        .log(System.Logger.Level.INFO, "Using scalar checksums: the Vector API did not load ({0})", e);
                return PLAIN;
            }
        }
    }
}
