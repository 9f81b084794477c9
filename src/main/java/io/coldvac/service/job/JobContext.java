package io.coldvac.service.job;

import io.coldvac.engine.io.Storage;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.service.image.store.Image;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt at a job is given.
 *
 * @param control already has its share of the workers, its throttle and its write guard
 * @param storage the way to the image: it refuses every write once the job has moved to another replica
 */
public record JobContext(
        String id,
        Image image,
        @Nullable String database,
        List<String> tables,
        JobOptions options,
        Map<String, Object> parameters,
        JobControl control,
        Storage storage,
        Consumer<Supplier<JobProgress>> progressOutlet) {

    /** For work whose progress the control does not know. The source is asked from other threads. */
    public void showProgress(Supplier<JobProgress> source) {
        progressOutlet.accept(source);
    }
}
