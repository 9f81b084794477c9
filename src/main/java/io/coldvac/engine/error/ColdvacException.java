package io.coldvac.engine.error;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** An operating error. Its message names the cause and what to do next, and is fit to show as it is. */
public final class ColdvacException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final String DAMAGE_ADVICE = "Restore the file from a backup; REINDEX rebuilds a damaged index.";

    private final ErrorCode code;
    private final @Nullable String relation;
    private final @Nullable String file;
    private final @Nullable Long block;

    public ColdvacException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public ColdvacException(ErrorCode code, String message, @Nullable Throwable cause) {
        this(code, message, cause, null, null, null);
    }

    /** The message must name the place too: the separate fields are for programs. */
    public ColdvacException(
            ErrorCode code,
            String message,
            @Nullable Throwable cause,
            @Nullable String relation,
            @Nullable String file,
            @Nullable Long block) {
        super(message, cause);
        this.code = code;
        this.relation = relation;
        this.file = file;
        this.block = block;
    }

    /** Damage on one page. {@code what} is a clause without a full stop. */
    public static ColdvacException damage(ErrorCode code, String relation, String file, long block, String what) {
        String message = relation + ", file " + file + ", block " + block + ": " + what + ". " + DAMAGE_ADVICE;
        return new ColdvacException(code, message, null, relation, file, block);
    }

    /** Translates a failed file operation. {@code action} is a verb, such as "write". */
    public static ColdvacException io(String action, Object file, IOException cause) {
        String reason = String.valueOf(cause.getMessage());
        ErrorCode code = ErrorCode.IO_ERROR;
        String advice = "Check the storage, then try again.";
        if (reason.contains("No space left") || reason.contains("quota exceeded")) {
            code = ErrorCode.DISK_FULL;
            advice = "Free some space, then try again.";
        } else if (cause instanceof NoSuchFileException) {
            code = ErrorCode.MISSING_FILE;
            reason = "it does not exist";
            advice = "Copy the data directory again, whole.";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission denied";
            advice = "Run coldvac as the owner of the data directory.";
        }
        String message = "Could not " + action + " " + file + ": " + reason + ". " + advice;
        return new ColdvacException(code, message, cause, null, file.toString(), null);
    }

    /** Returns {@code failure} if it is an operating error; anything else is a bug and is labelled as one. */
    public static ColdvacException of(Throwable failure) {
        if (failure instanceof ColdvacException known) {
            return known;
        }
        String message = failure instanceof OutOfMemoryError
                ? "coldvac ran out of memory. Give the JVM more, or lower maintenanceWorkMem and bufferUsageLimit."
                : "coldvac stopped on an internal error (" + failure + "). Please report it, with the log.";
        return new ColdvacException(ErrorCode.INTERNAL_ERROR, message, failure);
    }

    /** The same error with a sentence or label before its message. */
    public ColdvacException prefixed(String prefix) {
        return new ColdvacException(code, prefix + getMessage(), this, relation, file, block);
    }

    public ErrorCode code() {
        return code;
    }

    public @Nullable String relation() {
        return relation;
    }

    public @Nullable String file() {
        return file;
    }

    public @Nullable Long block() {
        return block;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
