package io.coldvac.bench;

import java.util.List;
import java.util.Locale;

/** Speed-ups as horizontal bars, one panel for each suite that has any. Labels are the benchmark's own words. */
public final class SvgChart {
    private static final int WIDTH = 760;
    private static final int LABEL_WIDTH = 230;
    private static final int BAR_WIDTH = 460;
    private static final int ROW_HEIGHT = 22;

    private SvgChart() {}

    public static String render(List<Figures> suites) {
        StringBuilder body = new StringBuilder();
        int y = 0;
        for (Figures suite : suites) {
            List<Figures.Bar> bars = suite.bars().stream()
                    .filter(bar -> Double.isFinite(bar.speedUp()))
                    .toList();
            if (!bars.isEmpty()) {
                y = panel(body, suite.title(), bars, y);
            }
        }
        return String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %1$d %2$d" width="%1$d" height="%2$d" role="img" \
                font-family="sans-serif" font-size="13" fill="#1f2328">
                <title>How many times as fast coldvac is</title>
                <rect width="100%%" height="100%%" fill="#fff"/>
                %3$s</svg>
                """, WIDTH, y, body);
    }

    private static int panel(StringBuilder svg, String title, List<Figures.Bar> bars, int top) {
        double longest = Math.max(
                1, bars.stream().mapToDouble(Figures.Bar::speedUp).max().orElseThrow());
        svg.append(text(12, top + 24, "font-weight=\"bold\"", title));
        int y = top + 36;
        for (Figures.Bar bar : bars) {
            int length = (int) (BAR_WIDTH * bar.speedUp() / longest);
            svg.append(text(LABEL_WIDTH - 8, y + 14, "text-anchor=\"end\"", bar.label()))
                    .append(String.format(
                            Locale.ROOT,
                            "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"16\" fill=\"#4c8dd6\"/>\n",
                            LABEL_WIDTH,
                            y + 2,
                            length))
                    .append(text(
                            LABEL_WIDTH + length + 6, y + 14, "text-anchor=\"start\"", Figures.times(bar.speedUp())));
            y += ROW_HEIGHT;
        }
        int parity = LABEL_WIDTH + (int) (BAR_WIDTH / longest);
        svg.append(String.format(
                        Locale.ROOT,
                        "<path d=\"M%d %dV%d\" stroke=\"#1f2328\" stroke-dasharray=\"3 3\"/>\n",
                        parity,
                        top + 34,
                        y + 2))
                .append(text(parity, y + 16, "text-anchor=\"middle\"", "1x"));
        return y + 26;
    }

    private static String text(int x, int y, String attributes, String content) {
        return String.format(Locale.ROOT, "<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, attributes, content);
    }
}
