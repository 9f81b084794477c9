package io.coldvac;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.ObjectName;

/**
 * Keeps the optimising compiler for the engine. Left alone, it spends seconds of the start, and a good part of a core
 * during each of the first jobs, on code that the quick compiler serves well enough. The first directive that matches a
 * method counts: structural passes are left out; loops over pages are in, and compiled apart from their callers so that
 * a new kind of page recompiles little; so are the libraries that touch every byte; and all else is left out.
 */
final class CompilerDirectives {
    private static final String RESOURCE = "/compiler-directives.json";
    private static final AtomicBoolean INSTALLED = new AtomicBoolean();

    private CompilerDirectives() {}

    static void installOnce() {
        if (!INSTALLED.getAndSet(true)) {
            Thread.ofPlatform().name("compiler-directives").daemon().start(CompilerDirectives::install);
        }
    }

    /** At run time, because {@code java -jar} takes no JVM flags from the jar. Where it fails, only speed is lost. */
    private static void install() {
        try (InputStream directives = requireNonNull(CompilerDirectives.class.getResourceAsStream(RESOURCE))) {
            Path file = Files.createTempFile("coldvac-compiler-", ".json");
            try {
                Files.write(file, directives.readAllBytes());
                ManagementFactory.getPlatformMBeanServer()
                        .invoke(
                                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                                "compilerDirectivesAdd",
                                new Object[] {new String[] {"\"" + file + "\""}},
                                new String[] {String[].class.getName()});
            } finally {
                Files.delete(file);
            }
        } catch (IOException | JMException | JMRuntimeException e) {
            System.getLogger(CompilerDirectives.class.getName())
                    .log(System.Logger.Level.DEBUG, "No compiler directives", e);
        }
    }
}
