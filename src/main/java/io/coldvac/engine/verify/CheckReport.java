package io.coldvac.engine.verify;

import static io.coldvac.engine.check.ReportText.count;

import io.coldvac.engine.check.ReportText;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The result of verify as text for people. */
public final class CheckReport {
    private CheckReport() {}

    public static String render(VerifyResult result) {
        ReportText text = new ReportText();
        result.warnings().forEach(warning -> text.line("WARNING: %s", warning));
        for (Finding finding : result.findings()) {

            text.line(
                    "DAMAGE (%s)%s: %s",
                    finding.type().name().toLowerCase(Locale.ROOT), inDatabase(finding.database()), finding.message());
        }
        for (VerifyResult.Unlisted cut : result.unlisted()) {
            String relation = cut.relation() == null ? "" : " in " + cut.relation();
            text.line("... and %d more%s%s, not listed", cut.count(), relation, inDatabase(cut.database()));
        }
        text.line(
                "%s in %s, %s and %s (%.2f s)",
                result.isSound() ? "No damage found" : count(result.findingCount(), "fault", "faults") + " found",
                count(result.tables(), "table", "tables"),
                count(result.indexes(), "index", "indexes"),
                count(result.pages(), "page", "pages"),
                result.elapsedMillis() / 1000);
        return text.toString();
    }

    private static String inDatabase(@Nullable String database) {
        return database == null ? "" : " in database " + database;
    }
}
