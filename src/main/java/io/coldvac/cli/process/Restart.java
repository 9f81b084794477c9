package io.coldvac.cli.process;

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
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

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
        withArguments(Stream::of);
    }

    /** Passes each word of the JVM's command line through {@code change}, one character for each byte. */
    static void withArguments(Function<String, Stream<String>> change) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment program = arena.allocateFrom(
                    Files.readSymbolicLink(Path.of("/proc/self/exe")).toString());
            // Each word ends in a zero byte, and argv in a null pointer.
            String[] typed =
                    Files.readString(Path.of("/proc/self/cmdline"), ISO_8859_1).split("\0", -1);
            List<String> words =
                    Stream.of(typed).limit(typed.length - 1L).flatMap(change).toList();
            MemorySegment arguments = arena.allocate(ADDRESS, words.size() + 1L);
            for (int i = 0; i < words.size(); i++) {
                arguments.setAtIndex(ADDRESS, i, arena.allocateFrom(words.get(i), ISO_8859_1));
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
