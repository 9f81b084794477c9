package io.coldvac.cli;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The JVM takes the encoding of arguments and file names from the locale, once, and no flag changes it. Under cron and
 * in bare containers that is ASCII, in which a path with an accent cannot be named at all.
 */
public final class Utf8Locale {
    private static final String ASCII = "ANSI_X3.4-1968";
    private static final String LOCALE = "C.UTF-8";

    private Utf8Locale() {}

    /** In an ASCII locale, starts this program over in a UTF-8 one. The process stays, with its id and its streams. */
    public static void ensure() {
        // A system that lacks the locale must not start over for ever.
        if (!ASCII.equals(System.getProperty("sun.jnu.encoding")) || LOCALE.equals(System.getenv("LC_ALL"))) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment program = arena.allocateFrom(
                    Files.readSymbolicLink(Path.of("/proc/self/exe")).toString());
            MemorySegment arguments = pointers(arena, Files.readAllBytes(Path.of("/proc/self/cmdline")));
            int _ = (int) function("putenv", ADDRESS).invokeExact(Arena.global().allocateFrom("LC_ALL=" + LOCALE));
            int _ = (int) function("execv", ADDRESS, ADDRESS).invokeExact(program, arguments);
        } catch (Throwable e) {
            // Paths in ASCII still work, and any other is refused with the advice to set the locale.
        }
    }

    /** An {@code argv} for words that each end in a zero byte. */
    private static MemorySegment pointers(Arena arena, byte[] words) {
        MemorySegment text = arena.allocateFrom(JAVA_BYTE, words);
        MemorySegment pointers = arena.allocate(ADDRESS, words.length + 1L);
        int count = 0;
        for (int at = 0; at < words.length; at++) {
            if (at == 0 || words[at - 1] == 0) {
                pointers.setAtIndex(ADDRESS, count++, text.asSlice(at));
            }
        }
        return pointers;
    }

    @SuppressWarnings("restricted")
    private static MethodHandle function(String name, MemoryLayout... parameters) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(JAVA_INT, parameters));
    }
}
