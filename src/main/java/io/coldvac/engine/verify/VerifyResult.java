package io.coldvac.engine.verify;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.work.IoSummary;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What verify found.
 *
 * @param findings ordered by place; a bounded number for each relation and in all
 * @param findingCount all findings, listed or not
 * @param unlisted where the list is cut
 * @param warnings what could not be checked
 * @param pages pages of tables, indexes and their maps
 */
public record VerifyResult(
        List<Finding> findings,
        long findingCount,
        List<Unlisted> unlisted,
        List<String> warnings,
        int tables,
        int indexes,
        long pages,
        IoSummary io,
        double elapsedMillis) {
    public VerifyResult {
        findings = List.copyOf(findings);
        warnings = List.copyOf(warnings);
    }

    /** How many findings of one relation the list leaves out. */
    public record Unlisted(
            @Nullable String database, @Nullable String relation, long count) {}

    public boolean isSound() {
        return findingCount == 0;
    }

    /** The error that a job or command ends with if the cluster is not sound. It names the first finding. */
    public Optional<ColdvacException> toFailure() {
        return findings.stream()
                .findFirst()
                .map(first -> new ColdvacException(
                        ErrorCode.VERIFICATION_FAILED,
                        "Verify found " + findingCount + (findingCount == 1 ? " fault: " : " faults. The first: ")
                                + first.message(),
                        null,
                        first.relation(),
                        first.file(),
                        first.block()));
    }
}
