package io.coldvac.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Finds the programs that tests drive, through {@code scripts/install-tool}. */
public final class Tools {
    private static final Map<String, Path> FOUND = new HashMap<>();

    private Tools() {}

    /** The directory of a tool's executables. Installs the tool if it is missing. */
    public static synchronized Path directory(String tool) {
        return FOUND.computeIfAbsent(
                tool, name -> Path.of(Command.of("scripts/install-tool", name).output()));
    }

    /** The executable of a tool that has only one, such as {@code helm}. */
    public static Path program(String tool) {
        return directory(tool).resolve(tool);
    }

    /** A loopback port that was free a moment ago. */
    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
