package io.coldvac.cli.output;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Shows progress until it is closed: as a bar that is redrawn on a terminal, and as a line now and then in a log. */
public final class ProgressDisplay implements AutoCloseable {
    private static final long REDRAW_MILLIS = 200;
    private static final long LOG_MILLIS = 10_000;
    private static final int LOG_COLUMNS = 200;
    /** The terminal clips the bar to its own width, since wrapping is switched off around it. */
    private static final String REDRAW = "\r\033[?7l%s\033[K\033[?7h";

    private final Terminal terminal;
    private final Supplier<Progress> source;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("coldvac-progress").daemon().factory());

    public ProgressDisplay(Terminal terminal, Supplier<Progress> source) {
        this.terminal = terminal;
        this.source = source;
        long period = terminal.interactive() ? REDRAW_MILLIS : LOG_MILLIS;
        show();
        var _ = timer.scheduleWithFixedDelay(this::show, period, period, TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        timer.close();
        clear(terminal);
    }

    /** Frees the line for a message. */
    public static void clear(Terminal terminal) {
        if (terminal.interactive()) {
            terminal.err().format(REDRAW, "");
        }
    }

    private void show() {
        terminal.err()
                .format(terminal.interactive() ? REDRAW : "%s%n", source.get().line(LOG_COLUMNS));
    }
}
