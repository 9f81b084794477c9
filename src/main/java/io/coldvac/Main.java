package io.coldvac;

import static java.util.Objects.requireNonNull;

import io.coldvac.cli.Cli;
import io.coldvac.cli.process.Utf8Locale;
import io.coldvac.engine.kernel.PageKernels;
import io.coldvac.service.ColdvacApplication;
import java.util.Optional;

/** The jar's entry point: it runs one command, or starts the service. */
public final class Main {
    private static final String VECTOR_MODULE = "jdk.incubator.vector";

    private Main() {}

    public static void main(String[] args) {
        Utf8Locale.ensure();
        Optional<String[]> settings = Cli.serviceArguments(args);
        chooseKernel(settings.isPresent() || args[0].equals("bench"));
        if (settings.isPresent()) {
            ColdvacApplication.run(settings.get());
        } else {
            System.exit(Cli.run(args));
        }
    }

    /** The vector kernel is a hundred times slower until it is compiled, which only a long-lived process earns back. */
    private static void chooseKernel(boolean longLived) {
        System.getProperties().putIfAbsent(PageKernels.SCALAR, String.valueOf(!longLived));
        if (!Boolean.getBoolean(PageKernels.SCALAR)) {
            loadVectorApi();
        }
    }

    /**
     * A manifest cannot add an incubator module, and {@code --add-modules} is a flag that people would forget. The
     * manifest can open the JDK's own loader of modules to us, though.
     */
    private static void loadVectorApi() {
        if (requireNonNull(ModuleLayer.boot()).findModule(VECTOR_MODULE).isPresent()) {
            return;
        }
        try {
            Class.forName("jdk.internal.module.Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, VECTOR_MODULE);
        } catch (ReflectiveOperationException | RuntimeException e) {
            System.err.println("coldvac: checksums will be slower. For full speed, start java with --add-modules="
                    + VECTOR_MODULE);
        }
    }
}
