package io.coldvac.service.job.intake;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.options.OptionParser;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to change about a job that has not ended.
 *
 * @param options as typed; a null value puts the option back to its default
 */
public record JobRetuning(
        Map<String, @Nullable Object> options, @Nullable Integer priority) {

    public JobRetuning {
        if (options.isEmpty() && priority == null) {
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST,
                    "The request changes nothing. Give a priority, or options as in {\"options\": {\"costDelay\": \"2ms\"}}.");
        }
        if (priority != null) {
            JobIntake.checkPriority(priority);
        }
    }

    Map<String, Object> applyTo(Map<String, Object> current) {
        return OptionParser.retune(current, options).canonical();
    }
}
