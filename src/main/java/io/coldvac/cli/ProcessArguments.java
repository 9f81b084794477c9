package io.coldvac.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Repairs arguments that the JVM could not decode because the process has no UTF-8 locale. */
final class ProcessArguments {
    private static final char UNDECODED = '\uFFFD';

    private ProcessArguments() {}

    static String[] asUtf8(String[] args) {
        if (Arrays.stream(args).allMatch(arg -> arg.indexOf(UNDECODED) < 0)) {
            return args;
        }
        try {
            String[] raw = Files.readString(Path.of("/proc/self/cmdline")).split("\0", -1);
            int end = raw.length - 1;
            return end < args.length
                    ? args
                    : Arrays.stream(raw, end - args.length, end).toArray(String[]::new);
        } catch (IOException notUtf8OrNoProc) {
            return args;
        }
    }
}
