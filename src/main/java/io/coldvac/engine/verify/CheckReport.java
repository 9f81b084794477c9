package io.coldvac.engine.verify;

import static io.coldvac.engine.check.ReportText.count;

import io.coldvac.engine.check.ReportText;
import java.util.Locale;

/** The result of verify as text for people. */
public final class CheckReport {
    private CheckReport() {}

    public static String render(VerifyResult result) {
        ReportText text = new ReportText();
        result.warnings().forEach(warning -> text.line("WARNING: %s", warning));
        for (Finding finding : result.findings()) {
            String database = finding.database() == null ? "" : " in database " + finding.database();
            text.line("DAMAGE (%s)%s: %s",
                    finding.type().name().toLowerCase(Locale.ROOT),
                    database,
                    finding.message());
        }
        long unlisted = result.findingCount() - result.findings().size();
        if (unlisted > 0) {
            text.line("... and %d more, not listed", unlisted);
        }
        text.line("%s in %s, %s and %s (%.2f s)",
                result.isSound() ? "No damage found" : count(result.findingCount(), "fault", "faults") + " found",
                count(result.tables(), "table", "tables"),
                count(result.indexes(), "index", "indexes"),
                count(result.pages(), "page", "pages"),
                result.elapsedMillis() / 1000);
        return text.toString();
    }
}
