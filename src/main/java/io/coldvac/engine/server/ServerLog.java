package io.coldvac.engine.server;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The last lines that a program printed. */
final class ServerLog implements Consumer<String> {
    private static final int LINES = 12;

    private final Deque<String> lines = new ArrayDeque<>();

    @Override
    public synchronized void accept(String line) {
        // The hints are left out: one of them is to remove backup_label, which corrupts a backup.
        if (!line.contains("HINT:") && !line.contains("backup_label")) {
            lines.add(line);
        }
        if (lines.size() > LINES) {
            lines.remove();
        }
    }

    /** To end a message with. The lines are not indented, which would mark them as commands to run. */
    synchronized String ending() {
        return lines.stream().map(line -> "\n> " + line).collect(Collectors.joining("", " Its log ends:", ""));
    }
}
