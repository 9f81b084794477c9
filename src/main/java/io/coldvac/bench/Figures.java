package io.coldvac.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** One suite's table, and the bars that stand for it in a chart. */
public final class Figures {
    private final String title;
    private final List<String> columns;
    private final List<List<String>> rows = new ArrayList<>();
    private final List<Bar> bars = new ArrayList<>();

    /** How many times as fast something is as its baseline. */
    record Bar(String label, double speedUp) {}

    Figures(String title, String... columns) {
        this.title = title;
        this.columns = List.of(columns);
    }

    void row(String... cells) {
        rows.add(List.of(cells));
    }

    /** Adds a bar, and returns its figure for a cell. */
    String bar(String label, double speedUp) {
        bars.add(new Bar(label, speedUp));
        return times(speedUp);
    }

    String title() {
        return title;
    }

    List<Bar> bars() {
        return bars;
    }

    public String toMarkdown() {
        return "### " + title + "\n\n" + line(columns) + "| --- |" + " ---: |".repeat(columns.size() - 1) + "\n"
                + rows.stream().map(Figures::line).collect(Collectors.joining());
    }

    static String seconds(double millis) {
        return String.format(Locale.ROOT, millis < 1000 ? "%.3f s" : "%.2f s", millis / 1000);
    }

    static String times(double ratio) {
        return Double.isFinite(ratio) ? String.format(Locale.ROOT, "%.2fx", ratio) : "";
    }

    static String percent(double ratio) {
        return Double.isFinite(ratio) ? String.format(Locale.ROOT, "%.1f%%", 100 * ratio) : "";
    }

    static String megabytes(double bytes) {
        return String.format(Locale.ROOT, "%,.1f MB", bytes / (1 << 20));
    }

    static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    static double geometricMean(List<Double> values) {
        return Math.exp(values.stream().mapToDouble(Math::log).average().orElse(Double.NaN));
    }

    private static String line(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
