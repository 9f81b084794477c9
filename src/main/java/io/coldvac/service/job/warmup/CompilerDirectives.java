package io.coldvac.service.job.warmup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the optimising compiler for the engine. Left alone, it spends seconds of the start, and a good part of a core
 * during each of the first jobs, on code that the quick compiler serves well enough. The first directive that matches a
 * method counts: structural passes are left out; loops over pages are in, and compiled apart from their callers so that
 * a new kind of page recompiles little; so are the libraries that touch every byte; and all else is left out.
 */
public final class CompilerDirectives {
    private static final String RESOURCE = "/compiler-directives.json";
    private static final String WAIT_FOR_QUICK_COMPILER = """
            {"match": "*.*", "c1": {"BackgroundCompilation": false}}""";

    private static @Nullable CompletableFuture<?> installed;

    private CompilerDirectives() {}

    /** Returns at once. At run time, because {@code java -jar} takes no JVM flags from the jar. */
    public static synchronized void installOnce() {
        if (installed == null) {
            installed = CompletableFuture.runAsync(
                    CompilerDirectives::install,
                    task -> Thread.ofPlatform()
                            .name("compiler-directives")
                            .daemon()
                            .start(task));
        }
    }

    /**
     * Runs {@code work} with every thread waiting for the methods that it has made due for the quick compiler. The JVM
     * turns a method away while others are queued, so of thousands that become due in one pass it would take a few.
     */
    static void compileAllThatIsDue(Runnable work) {
        awaitInstalled();
        boolean added = add(WAIT_FOR_QUICK_COMPILER.getBytes(StandardCharsets.UTF_8));
        try {
            work.run();
        } finally {
            if (added) {
                command("compilerDirectivesRemove");
            }
        }
    }

    /** Directives are a stack, and the one that is removed again has to be on top. */
    private static synchronized void awaitInstalled() {
        if (installed != null) {
            installed.join();
        }
    }

    private static void install() {
        try (InputStream directives = requireNonNull(CompilerDirectives.class.getResourceAsStream(RESOURCE))) {
            add(directives.readAllBytes());
        } catch (IOException e) {
            note(e);
        }
    }

    private static boolean add(byte[] directives) {
        try {
            Path file = Files.createTempFile("coldvac-compiler-", ".json");
            try {
                Files.write(file, directives);
                return command("compilerDirectivesAdd", "\"" + file + "\"").contains("directives added");
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            note(e);
            return false;
        }
    }

    /** Returns what the JVM's diagnostic command printed. */
    static String command(String name, String... arguments) {
        boolean bare = arguments.length == 0;
        try {
            return String.valueOf(ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            name,
                            bare ? new Object[0] : new Object[] {arguments},
                            bare ? new String[0] : new String[] {String[].class.getName()}));
        } catch (JMException | JMRuntimeException e) {
            note(e);
            return "";
        }
    }

    /** Where a directive fails, only speed is lost. */
    private static void note(Exception failure) {
        System.getLogger(CompilerDirectives.class.getName())
                .log(System.Logger.Level.DEBUG, "No compiler directives", failure);
    }
}
