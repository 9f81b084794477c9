package io.coldvac.cli;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/**
 * Starts this program over, to change what a JVM fixes at its start. The process stays, with its id and its streams.
 * The methods return only if that failed, and the caller then carries on as it is.
 */
final class Restart {
    private Restart() {}

    static void withVariable(String name, String value) {
        try {
            int _ = (int) function("putenv", ADDRESS).invokeExact(Arena.global().allocateFrom(name + "=" + value));
        } catch (Throwable e) {
            return;
        }
        withArguments(UnaryOperator.identity());
    }

    /** Passes each word of the JVM's command line through {@code change}, one character for each byte. */
    static void withArguments(UnaryOperator<String> change) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment program = arena.allocateFrom(
                    Files.readSymbolicLink(Path.of("/proc/self/exe")).toString());
            // Each word ends in a zero byte, so the piece after the last one stands for argv's closing null.
            String[] words =
                    Files.readString(Path.of("/proc/self/cmdline"), ISO_8859_1).split("\0", -1);
            MemorySegment arguments = arena.allocate(ADDRESS, words.length);
            for (int i = 0; i < words.length - 1; i++) {
                arguments.setAtIndex(ADDRESS, i, arena.allocateFrom(change.apply(words[i]), ISO_8859_1));
            }
            int _ = (int) function("execv", ADDRESS, ADDRESS).invokeExact(program, arguments);
        } catch (Throwable e) {
            // A system without /proc cannot tell a process its command line.
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle function(String name, MemoryLayout... parameters) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(JAVA_INT, parameters));
    }
}
