package io.coldvac.service.web.image;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.service.image.ImageRegistry;
import io.coldvac.service.image.ImageReplay;
import io.coldvac.service.image.report.ImageReports;
import io.coldvac.service.image.report.ImageSummary;
import io.coldvac.service.image.report.RelationList;
import io.coldvac.service.image.store.Image;
import io.coldvac.service.job.store.Measurements;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Attaches, describes, recovers and deletes images. */
@RestController
@RequestMapping(ImageController.PATH)
@Tag(name = ImageController.TAG, description = "Stopped PostgreSQL data directories, uploaded or attached in place")
final class ImageController {
    static final String PATH = "/api/v1/images";
    static final String TAG = "Images";

    /** The name that the examples upload to and delete, which leaves the sample alone. */
    static final String EXAMPLE = "backup";

    private final ImageRegistry registry;
    private final ImageReports reports;
    private final ImageReplay recovery;
    private final Measurements measurements;

    ImageController(ImageRegistry registry, ImageReports reports, ImageReplay recovery, Measurements measurements) {
        this.registry = registry;
        this.reports = reports;
        this.recovery = recovery;
        this.measurements = measurements;
    }

    record AttachRequest(
            @Schema(requiredMode = Schema.RequiredMode.REQUIRED)
            String name,

            @Schema(
                    requiredMode = Schema.RequiredMode.REQUIRED,
                    description = "A data directory under one of coldvac.attach-roots")
            String path,

            @Schema(
                    description =
                            "Where the files behind a link really are, under an attach root too. A key is pg_wal, "
                                    + "a tablespace's OID or the link's own target.")
            @Nullable
            Map<String, String> links,

            @Schema(description = "Have PostgreSQL recover it, if it has crashed or is a backup or a standby")
            boolean recover) {}

    record ImageList(List<ImageSummary> images) {}

    @PostMapping
    @Operation(
            operationId = "attachImage",
            summary = "Attach a data directory in place",
            description = "Jobs change its files where they lie. It may be attached before it is usable; the reply's "
                    + "`blockers` then say what is to be done. The service must have been started with "
                    + "`--coldvac.attach-roots`.",
            requestBody =
                    @io.swagger.v3.oas.annotations.parameters.RequestBody(
                            content =
                                    @Content(
                                            examples =
                                                    @ExampleObject(
                                                            "{\"name\": \"main\", \"path\": \"/var/lib/postgresql/18/main\"}"))))
    @ApiResponse(responseCode = "201", description = "The new image")
    ResponseEntity<ImageSummary> attach(@RequestBody AttachRequest request) {
        Map<String, String> links = Objects.requireNonNullElse(request.links(), Map.of());
        Image image = registry.attach(request.name(), request.path(), links);
        if (request.recover()) {
            try {
                recovery.recover(image, new WorkControl());
            } catch (ColdvacException e) {
                throw e.prefixed("The image is attached, but not recovered. ");
            }
        }
        return created(reports.summary(image));
    }

    @GetMapping
    @Operation(operationId = "listImages", summary = "List the images")
    ImageList list() {
        return new ImageList(registry.list().stream().map(reports::summary).toList());
    }

    @GetMapping("/{name}")
    @Operation(operationId = "getImage", summary = "Show an image's version, state, XID ages, horizon and blockers")
    ImageSummary get(@PathVariable @Parameter(example = "sample") String name) {
        Image image = registry.get(name);
        return reports.summary(image, measurements.last(image).orElse(null));
    }

    @GetMapping("/{name}/relations")
    @Operation(operationId = "listRelations", summary = "List an image's tables with their sizes, ages and indexes")
    RelationList relations(
            @PathVariable @Parameter(example = "sample") String name,
            @RequestParam(required = false)
                    @Parameter(description = "By default every database", example = "shop")
                    @Nullable
                    String database,
            @RequestParam(defaultValue = "false") @Parameter(description = "Include the system catalogs")
                    boolean system) {
        return reports.relations(registry.get(name), database, system);
    }

    @PostMapping("/{name}/recover")
    @Operation(
            operationId = "recoverImage",
            summary = "Have PostgreSQL recover a crashed cluster, a backup or a standby",
            description =
                    "Replies when it is done, and at once for an image that needs no recovery. An upload takes its "
                            + "version's programs in `coldvac.recovery.binaries`. A job with `\"recover\": true` does the same "
                            + "without a connection being held open.")
    ImageSummary recover(@PathVariable @Parameter(example = "sample") String name) {
        Image image = registry.get(name);
        recovery.recover(image, new WorkControl());
        return reports.summary(image);
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(
            operationId = "deleteImage",
            summary = "Delete a stored image, or detach an attached one",
            description = "An attached directory stays as it is. The reply is 409 while a job needs the image.")
    void delete(@PathVariable @Parameter(example = EXAMPLE) String name) {
        registry.delete(name);
    }

    static ResponseEntity<ImageSummary> created(ImageSummary image) {
        return ResponseEntity.created(URI.create(PATH + "/" + image.name())).body(image);
    }
}
