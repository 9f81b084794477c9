package io.coldvac.engine.error;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** An RFC 9457 problem document: the body of every refusal, and the {@code error} of a job. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Problem(
        String type,
        String title,
        int status,
        String detail,
        String code,
        @Nullable String relation,
        @Nullable String file,
        @Nullable Long block) {

    public static Problem of(ColdvacException cause) {
        ErrorCode code = cause.code();
        String words = code.slug().replace('_', ' ');
        return new Problem(
                "urn:coldvac:problem:" + code.slug(),
                Character.toUpperCase(words.charAt(0)) + words.substring(1),
                status(code.kind()),
                cause.getMessage(),
                code.slug(),
                cause.relation(),
                cause.file(),
                cause.block());
    }

    /** For the refusals of HTTP itself, whose status is more exact than that of their code. */
    public Problem withStatus(int exact) {
        return new Problem(type, title, exact, detail, code, relation, file, block);
    }

    public String toReportLine() {
        return "ERROR:  " + detailOnOneLine() + "\n";
    }

    /** For a report or a log. The detail may quote a name, which must not forge a line or steer a terminal. */
    public String detailOnOneLine() {
        return detail.replaceAll("\\p{Cc}", "?");
    }

    private static int status(ErrorCode.Kind kind) {
        return switch (kind) {
            case INVALID -> 400;
            case UNAUTHENTICATED -> 401;
            case DENIED -> 403;
            case NOT_FOUND -> 404;
            case CONFLICT -> 409;
            case TOO_LARGE -> 413;
            case UNUSABLE, DAMAGED -> 422;
            case OVERLOADED -> 429;
            case FAILURE -> 500;
            case UNAVAILABLE -> 503;
            case NO_SPACE -> 507;
        };
    }
}
