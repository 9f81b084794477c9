package io.coldvac.service.web.dashboard;

import java.util.List;

/** The figures of every redraw of an open job's page, also of those that come between two looks of a test. */
public final class Redraws {
    private static final String RECORD = """
        window.seen = {percents: [], threads: []};
        const note = () => {
          const bar = document.querySelector("[aria-label=Job] .bar > span");
          if (bar) seen.percents.push(parseFloat(bar.style.width));
          seen.threads.push(document.querySelectorAll("[aria-label='Leader and workers'] [role=progressbar]").length);
        };
        note();
        new MutationObserver(note)
            .observe(document.body, {subtree: true, childList: true, characterData: true, attributes: true});
        """;

    private final Browser browser;

    public Redraws(Browser browser) {
        this.browser = browser;
        browser.run(RECORD);
    }

    public List<Double> percents() {
        return seen("percents");
    }

    List<Double> threads() {
        return seen("threads");
    }

    private List<Double> seen(String figure) {
        return ((List<?>) browser.run("return seen[arguments[0]]", figure))
                .stream().map(value -> ((Number) value).doubleValue()).toList();
    }
}
