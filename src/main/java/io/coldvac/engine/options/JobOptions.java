package io.coldvac.engine.options;

import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.work.ThrottleLimits;
import java.util.Map;

/**
 * The parsed options of a job.
 *
 * @param canonical the options that were given, each under its own name and in one spelling, fit for JSON
 */
public record JobOptions(VacuumOptions vacuum, ThrottleLimits throttle, Map<String, Object> canonical) {}
