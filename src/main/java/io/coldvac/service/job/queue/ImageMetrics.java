package io.coldvac.service.job.queue;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.options.OptionParser;
import io.coldvac.service.image.ImageRegistry;
import io.coldvac.service.image.store.Image;
import io.coldvac.service.job.ImageMeters;
import io.coldvac.service.job.JobType;
import io.coldvac.service.job.JobTypes;
import io.coldvac.service.job.store.JobStore;
import io.coldvac.service.job.store.JobStore.Success;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.MultiGauge.Row;
import io.micrometer.core.instrument.Tags;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** Keeps the series in step with the images, which any replica may add or delete, and gauges each image. */
@Component
public final class ImageMetrics {
    private static final double MILLIS_PER_SECOND = 1000;

    private final MeterRegistry meters;
    private final List<ImageMeters> counted;
    private final ImageRegistry images;
    private final JobStore jobs;
    private final JobTypes types;
    private final Storage storage;
    private final MultiGauge fenced;
    private final MultiGauge lastSuccess;

    ImageMetrics(
            MeterRegistry meters,
            List<ImageMeters> counted,
            ImageRegistry images,
            JobStore jobs,
            JobTypes types,
            Storage storage) {
        this.meters = meters;
        this.counted = counted;
        this.images = images;
        this.jobs = jobs;
        this.types = types;
        this.storage = storage;
        fenced = MultiGauge.builder("coldvac.image.fenced")
                .description("1 while PostgreSQL cannot start on the image, because a job is writing or has died")
                .register(meters);
        lastSuccess = MultiGauge.builder("coldvac.image.last.success.timestamp")
                .baseUnit("seconds")
                .description("When the last job of this type succeeded, or 0. Dry runs do not count")
                .register(meters);
    }

    /** To be called before each scrape. */
    public synchronized void refresh() {
        List<Image> present = images.list();
        Set<String> names = present.stream().map(Image::name).collect(Collectors.toSet());
        fenced.register(
                present.stream()
                        .map(image -> Row.of(tags(image), isFenced(image)))
                        .toList(),
                true);
        lastSuccess.register(lastSuccesses(present), true);
        names.forEach(name -> counted.forEach(series -> series.register(name)));
        for (Meter meter : meters.getMeters()) {
            String name = meter.getId().getTag(ImageMeters.IMAGE);
            if (name != null && !names.contains(name)) {
                meters.remove(meter);
            }
        }
    }

    private double isFenced(Image image) {
        try {
            return Fence.isUp(storage, image.location().dataDirectory()) ? 1 : 0;
        } catch (ColdvacException unreadable) {
            return Double.NaN;
        }
    }

    private List<Row<Number>> lastSuccesses(List<Image> present) {
        Map<String, List<Success>> byImage;
        try {
            byImage = jobs.lastSuccesses().stream().collect(Collectors.groupingBy(Success::image));
        } catch (DataAccessException storeAway) {
            return List.of();
        }
        return present.stream()
                .flatMap(image -> types.all().stream()
                        .map(type -> lastSuccess(image, type, byImage.getOrDefault(image.name(), List.of()))))
                .toList();
    }

    private static Row<Number> lastSuccess(Image image, JobType type, List<Success> successes) {
        // A dry run is the job that writes nothing although its type does.
        boolean writes = type.writes(OptionParser.parse(Map.of()));
        Instant time = successes.stream()
                .filter(success -> success.type().equals(type.name()) && success.writes() == writes)
                .map(Success::finishedAt)
                // An earlier one was on other files under the same name.
                .filter(image.createdAt()::isBefore)
                .findFirst()
                .orElse(Instant.EPOCH);
        return Row.of(tags(image).and("type", type.name()), time.toEpochMilli() / MILLIS_PER_SECOND);
    }

    private static Tags tags(Image image) {
        return Tags.of(ImageMeters.IMAGE, image.name());
    }
}
