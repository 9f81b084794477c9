package io.coldvac.job;

import io.coldvac.error.ColdvacException;
import io.coldvac.error.ErrorCode;
import io.coldvac.options.OptionParser;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to change about a job that has not ended.
 *
 * @param options as typed; a null value puts the option back to its default
 */
public record JobChange(
        Map<String, @Nullable Object> options, @Nullable Integer priority) {

    public JobChange {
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
