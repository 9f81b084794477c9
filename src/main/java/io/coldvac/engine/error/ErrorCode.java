package io.coldvac.engine.error;

import java.util.Locale;

/** Why something was refused or failed. Programs depend on {@link #slug()}, so a constant is never renamed. */
public enum ErrorCode {
    INVALID_REQUEST(Kind.INVALID),
    UNKNOWN_FIELD(Kind.INVALID),
    UNKNOWN_OPTION(Kind.INVALID),
    INVALID_OPTION(Kind.INVALID),
    INVALID_NAME(Kind.INVALID),
    AMBIGUOUS_NAME(Kind.INVALID),
    INVALID_ARCHIVE(Kind.INVALID),
    UNSAFE_PATH(Kind.INVALID),
    METHOD_NOT_ALLOWED(Kind.INVALID),
    NOT_ACCEPTABLE(Kind.INVALID),

    UNAUTHENTICATED(Kind.UNAUTHENTICATED),
    FORBIDDEN(Kind.DENIED),
    PATH_NOT_ALLOWED(Kind.DENIED),

    NOT_FOUND(Kind.NOT_FOUND),
    IMAGE_NOT_FOUND(Kind.NOT_FOUND),
    JOB_NOT_FOUND(Kind.NOT_FOUND),
    DATABASE_NOT_FOUND(Kind.NOT_FOUND),
    TABLE_NOT_FOUND(Kind.NOT_FOUND),

    IMAGE_EXISTS(Kind.CONFLICT),
    IMAGE_IN_USE(Kind.CONFLICT),
    IMAGE_BUSY(Kind.CONFLICT),
    IMAGE_CHANGED(Kind.CONFLICT),
    JOB_ENDED(Kind.CONFLICT),
    JOB_NOT_ENDED(Kind.CONFLICT),
    IDEMPOTENCY_CONFLICT(Kind.CONFLICT),
    LEASE_LOST(Kind.CONFLICT),
    CANCELLED(Kind.CONFLICT),
    DEADLINE_EXCEEDED(Kind.CONFLICT),

    NOT_A_CLUSTER(Kind.UNUSABLE),
    LOGICAL_DUMP(Kind.UNUSABLE),
    SERVER_RUNNING(Kind.UNUSABLE),
    NOT_CLEANLY_STOPPED(Kind.UNUSABLE),
    BASE_BACKUP(Kind.UNUSABLE),
    STANDBY(Kind.UNUSABLE),
    PREPARED_TRANSACTIONS(Kind.UNUSABLE),
    WAL_RESET(Kind.UNUSABLE),
    RECOVERY_NEEDED(Kind.UNUSABLE),
    RECOVERY_FAILED(Kind.UNUSABLE),
    ANALYZE_UNAVAILABLE(Kind.UNUSABLE),
    UNSUPPORTED_VERSION(Kind.UNUSABLE),
    UNSUPPORTED_FORMAT(Kind.UNUSABLE),
    NOT_A_TABLE(Kind.UNUSABLE),
    LINK_NOT_ALLOWED(Kind.UNUSABLE),
    HARD_LINKED_FILE(Kind.UNUSABLE),
    SLICE_INCOMPLETE(Kind.UNUSABLE),
    WAL_UNAVAILABLE(Kind.UNUSABLE),

    MISSING_FILE(Kind.DAMAGED),
    CHECKSUM_MISMATCH(Kind.DAMAGED),
    CORRUPT_PAGE(Kind.DAMAGED),
    CORRUPT_FILE(Kind.DAMAGED),
    CORRUPT_CATALOG(Kind.DAMAGED),
    TRANSACTION_STATUS_MISSING(Kind.DAMAGED),
    FUTURE_PAGE(Kind.DAMAGED),
    VERIFICATION_FAILED(Kind.DAMAGED),

    LIMIT_EXCEEDED(Kind.TOO_LARGE),
    QUEUE_FULL(Kind.OVERLOADED),

    DISK_FULL(Kind.NO_SPACE),
    ANALYZE_FAILED(Kind.FAILURE),
    IO_ERROR(Kind.FAILURE),
    TOO_MANY_INTERRUPTIONS(Kind.FAILURE),
    INTERNAL_ERROR(Kind.FAILURE),
    STORE_UNAVAILABLE(Kind.UNAVAILABLE);

    /** Groups the codes that call for the same HTTP status or exit code. */
    public enum Kind {
        INVALID,
        UNAUTHENTICATED,
        DENIED,
        NOT_FOUND,
        CONFLICT,
        /** The cluster is not in a state or form that coldvac works on. */
        UNUSABLE,
        /** The cluster's bytes are wrong. */
        DAMAGED,
        TOO_LARGE,
        OVERLOADED,
        NO_SPACE,
        UNAVAILABLE,
        FAILURE
    }

    private final Kind kind;

    ErrorCode(Kind kind) {
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    /** The code as users see it, such as {@code checksum_mismatch}. */
    public String slug() {
        return name().toLowerCase(Locale.ROOT);
    }
}
