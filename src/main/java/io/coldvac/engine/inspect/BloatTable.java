package io.coldvac.engine.inspect;

import io.coldvac.engine.check.ReportText;
import io.coldvac.engine.error.Remedies;
import io.coldvac.engine.layout.ClusterLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The bloat report for people: the ranked table, its totals, and the commands that follow its advice. */
final class BloatTable {
    private static final String ROW = "%10s %10s %11s %10s %10s %11s %11s  %-7s  %s";

    private BloatTable() {}

    /** Without a location, the advice is given for a running server only. */
    static void render(ReportText text, List<Bloat> all, int limit, @Nullable ClusterLocation location) {
        List<Bloat> shown = all.subList(0, Math.min(limit, all.size()));
        text.line(ROW, "size", "packed", "reclaimable", "dead", "free", "XID age", "MXID age", "advice", "table");
        shown.forEach(row -> render(text, row));
        if (shown.size() < all.size()) {
            text.line("(%,d more, which would give back no more than these)", all.size() - shown.size());
        }
        text.line(
                "In all %s, of which a rewrite would give back %s.",
                ReportText.size(all.stream().mapToLong(Bloat::bytes).sum()),
                ReportText.size(all.stream().mapToLong(Bloat::reclaimableBytes).sum()));
        List<String> offline = new ArrayList<>();
        List<String> online = new ArrayList<>();
        for (Bloat row : shown) {
            List<String> flags = row.vacuumFlags();
            if (location != null && flags != null) {
                offline.add(location.command("vacuum")
                        + flags.stream().map(flag -> " " + flag).collect(Collectors.joining())
                        + " --dbname=" + Remedies.quote(row.database()) + " --table=" + Remedies.quote(row.name()));
            } else {
                // psql would take a name with an equals sign for a connection string, but not from the variable.
                row.sql()
                        .forEach(sql -> online.add(
                                "PGDATABASE=" + Remedies.quote(row.database()) + " psql -c " + Remedies.quote(sql)));
            }
        }
        commands(text, "While the cluster is stopped:", offline);
        if (location != null
                && shown.stream()
                        .anyMatch(row ->
                                row.vacuumFlags() != null && row.vacuumFlags().contains("--wal"))) {
            text.line("After --wal none, standbys and WAL archives need a new base backup.");
        }
        commands(text, "On the running server:", online);
    }

    private static void render(ReportText text, Bloat row) {
        text.line(
                ROW,
                ReportText.size(row.bytes()),
                ReportText.size(row.packedBytes()),
                ReportText.size(row.reclaimableBytes()),
                ReportText.size(row.deadBytes()),
                ReportText.size(row.freeBytes()),
                row.xidAge(),
                row.multiXactAge(),
                row.advice(),
                row.database() + ": " + row.name());
        if (!row.sql().isEmpty()) {
            part(text, row.tableBytes(), row.tablePackedBytes(), "table");
            if (row.toastBytes() > 0) {
                part(text, row.toastBytes(), row.toastPackedBytes(), "TOAST");
            }
            for (Bloat.IndexBloat index : row.indexes()) {
                part(
                        text,
                        index.bytes(),
                        index.packedBytes(),
                        "index " + index.name() + (index.rough() ? " (rough)" : ""));
            }
        }
    }

    private static void part(ReportText text, long bytes, long packedBytes, String name) {
        String reclaimable = ReportText.size(Math.max(0, bytes - packedBytes));
        text.line(
                ROW,
                ReportText.size(bytes),
                ReportText.size(packedBytes),
                reclaimable,
                "",
                "",
                "",
                "",
                "",
                "  " + name);
    }

    private static void commands(ReportText text, String heading, List<String> commands) {
        if (!commands.isEmpty()) {
            text.line("%s", heading);
            commands.forEach(command -> text.line("  %s", command));
        }
    }
}
