package io.coldvac.bench;

import java.io.IOException;
import java.util.Locale;

/** The questions that the benchmark can answer. */
public enum Suite {
    COMMAND,
    COMPARE,
    SMALL_TABLES,
    COST_DELAY,
    THREADS,
    CHUNKS,
    TID_STORE,
    LOOKUP,
    STREAMING,
    JOURNAL,
    THROTTLE,
    GROWTH,
    BIG_TABLE,
    FIRST_JOB;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    Figures run(Bench bench) throws IOException {
        return switch (this) {
            case COMMAND -> new CommandSuite(bench).run();
            case COMPARE -> PostgresSuites.compare(bench);
            case SMALL_TABLES -> PostgresSuites.smallTables(bench);
            case COST_DELAY -> PostgresSuites.costDelay(bench);
            case THREADS -> DesignSuites.threads(bench);
            case CHUNKS -> DesignSuites.chunks(bench);
            case TID_STORE -> DesignSuites.tidStore(bench);
            case LOOKUP -> DesignSuites.lookup(bench);
            case STREAMING -> DesignSuites.streaming(bench);
            case JOURNAL -> DesignSuites.journal(bench);
            case THROTTLE -> DesignSuites.throttle(bench);
            case GROWTH -> ProcessSuites.growth(bench);
            case BIG_TABLE -> ProcessSuites.bigTable(bench);
            case FIRST_JOB -> ProcessSuites.firstJob(bench);
        };
    }
}
