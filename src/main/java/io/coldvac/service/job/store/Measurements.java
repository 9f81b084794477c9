package io.coldvac.service.job.store;

import static java.util.Objects.requireNonNull;

import io.coldvac.service.image.report.LastMeasurement;
import io.coldvac.service.image.store.Image;
import io.coldvac.service.image.store.ImageStore;
import io.coldvac.service.job.Job;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds the last inspection of a whole image. */
@Component
public final class Measurements {
    private final JdbcClient jdbc;
    private final ImageStore images;

    Measurements(JdbcClient jdbc, ImageStore images) {
        this.jdbc = jdbc;
        this.images = images;
    }

    /** One of an earlier image of the same name does not count. */
    public Optional<LastMeasurement> last(Image image) {
        return lastJob(image.name())
                .filter(job -> !endOf(job).isBefore(image.createdAt()))
                .map(job -> LastMeasurement.of(image, job.id(), endOf(job)));
    }

    /** The jobs that have to outlive their retention, at most one for each image. */
    public List<String> jobIds() {
        return images.names().stream()
                .flatMap(name -> lastJob(name).stream())
                .map(Job::id)
                .toList();
    }

    private Optional<Job> lastJob(String image) {
        try (Stream<Job> inspections = jdbc
                .sql(JobRows.SELECT + "where image = ? and type = 'inspect' and state = 'succeeded'"
                        + " order by finished_at desc")
                .param(image)
                .query((row, number) -> JobRows.job(row))
                .stream()) {
            return inspections
                    .filter(job ->
                            job.spec().database() == null && job.spec().tables().isEmpty())
                    .findFirst();
        }
    }

    private static Instant endOf(Job job) {
        return requireNonNull(job.status().finishedAt());
    }
}
