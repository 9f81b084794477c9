package io.coldvac.cli.output;

import io.coldvac.engine.error.ErrorCode;
import java.util.LinkedHashMap;
import java.util.Map;

/** How a command ends. Scripts depend on the numbers. */
public enum ExitCode {
    OK(0, "Done. What was written is on disk."),
    FAILED(1, "An I/O error, or a fault in coldvac."),
    USAGE(2, "A bad flag or value, or no such database or table."),
    REFUSED(3, "The directory is not a cleanly stopped cluster that coldvac works on."),
    DAMAGED(4, "Damage was found. Unless it concerns the whole cluster, undamaged tables were finished."),
    BUSY(5, "Another process holds the directory, or it changed."),
    NO_SPACE(6, "Too little disk space."),
    STOPPED(7, "Stopped by --timeout. Finished work is kept.");

    private final int number;
    private final String meaning;

    ExitCode(int number, String meaning) {
        this.number = number;
        this.meaning = meaning;
    }

    public int number() {
        return number;
    }

    static ExitCode of(ErrorCode code) {
        return switch (code.kind()) {
            case INVALID, NOT_FOUND -> USAGE;
            case UNUSABLE, DENIED, UNAUTHENTICATED, TOO_LARGE -> REFUSED;
            case DAMAGED -> DAMAGED;
            case CONFLICT -> code == ErrorCode.CANCELLED || code == ErrorCode.DEADLINE_EXCEEDED ? STOPPED : BUSY;
            case NO_SPACE -> NO_SPACE;
            case OVERLOADED, UNAVAILABLE, FAILURE -> FAILED;
        };
    }

    public static Map<String, String> help() {
        Map<String, String> lines = new LinkedHashMap<>();
        for (ExitCode code : values()) {
            lines.put(String.valueOf(code.number), code.meaning);
        }
        lines.put("130, 143", "Stopped by SIGINT or SIGTERM. Finished work is kept.");
        return lines;
    }
}
