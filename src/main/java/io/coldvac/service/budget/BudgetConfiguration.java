package io.coldvac.service.budget;

import io.coldvac.engine.budget.BudgetLimits;
import io.coldvac.engine.budget.ResourceBudget;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.options.OptionParser;
import io.coldvac.engine.options.Options;
import io.coldvac.engine.work.ThrottleLimits;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Makes this replica's budget from the settings under {@code coldvac.budget}. */
@Configuration(proxyBeanMethods = false)
class BudgetConfiguration {
    /** More than most machines have cores, so that a job on slow storage can ask for more threads than cores. */
    private static final int MIN_DEFAULT_WORKERS = 32;

    /** Text, so that each is read as the job option of its name is. */
    @ConfigurationProperties("coldvac.budget")
    record BudgetProperties(
            @Nullable String workers,
            @Nullable String workersPerJob,
            @Nullable String costDelay,
            @Nullable String costLimit,
            @Nullable String maxBytesPerSecond) {}

    @Bean
    ResourceBudget resourceBudget(BudgetProperties properties) {
        int cores = Runtime.getRuntime().availableProcessors();
        int workers = count("workers", properties.workers(), Math.max(MIN_DEFAULT_WORKERS, cores));
        int perJob = count("workers-per-job", properties.workersPerJob(), workers);
        return new ResourceBudget(new BudgetLimits(workers, perJob, throttle(properties)));
    }

    private static int count(String name, @Nullable String value, int fallback) {
        return value == null || value.isBlank()
                ? fallback
                : (Integer) Options.PARALLEL.type().require("coldvac.budget." + name, value);
    }

    private static ThrottleLimits throttle(BudgetProperties properties) {
        Map<String, @Nullable String> given = new HashMap<>();
        given.put(Options.COST_DELAY.name(), properties.costDelay());
        given.put(Options.COST_LIMIT.name(), properties.costLimit());
        given.put(Options.MAX_BYTES_PER_SECOND.name(), properties.maxBytesPerSecond());
        given.values().removeIf(value -> value == null || value.isBlank());
        try {
            return OptionParser.parse(given).throttle();
        } catch (ColdvacException e) {
            throw e.prefixed("In the settings under coldvac.budget, ");
        }
    }
}
