package io.coldvac.service.web.image;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.service.image.ImageRegistry;
import io.coldvac.service.image.ImageReplay;
import io.coldvac.service.image.report.ImageReports;
import io.coldvac.service.image.report.ImageSummary;
import io.coldvac.service.image.store.Image;
import io.coldvac.service.image.transfer.ImageUploads;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Takes archives in. */
@RestController
@RequestMapping(ImageController.PATH)
@Tag(name = ImageController.TAG)
final class UploadController {
    private final ImageRegistry registry;
    private final ImageUploads uploads;
    private final ImageReplay recovery;
    private final ImageReports reports;

    UploadController(ImageRegistry registry, ImageUploads uploads, ImageReplay recovery, ImageReports reports) {
        this.registry = registry;
        this.uploads = uploads;
        this.recovery = recovery;
        this.reports = reports;
    }

    @PutMapping("/{name}")
    @Operation(
            operationId = "uploadImage",
            summary = "Store an archive of a data directory as an image",
            description =
                    "tar, tar.gz, tar.zst, tar.lz4, tar.bz2 or zip, told by content. The data directory may lie at "
                            + "any depth. The archives of `pg_basebackup -Ft` can come inside one archive, as the files of one "
                            + "form, or base.tar first and the others as parts. To try it, download the sample and pick that file.",
            requestBody =
                    @RequestBody(
                            required = true,
                            content =
                                    @Content(
                                            mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE,
                                            schema = @Schema(type = "string", format = "binary"))))
    @ApiResponse(responseCode = "201", description = "The new image, with its blockers if it is not usable yet")
    ResponseEntity<ImageSummary> upload(
            @PathVariable @Parameter(example = ImageController.EXAMPLE) String name,
            @RequestParam(defaultValue = "false")
                    @Parameter(description = "Have PostgreSQL recover it, if it needs that")
                    boolean recover,
            @RequestParam(defaultValue = "false")
                    @Parameter(description = "Take the place of a stored image of this name, in one step")
                    boolean replace,
            HttpServletRequest request) {
        Image image = uploads.store(name, new RequestArchives(request), replace);
        if (recover) {
            try {
                recovery.recover(image, new WorkControl());
            } catch (ColdvacException e) {
                // Sending it again could take hours.
                throw e.prefixed("The image is stored, but not recovered; POST " + ImageController.PATH + "/" + name
                        + "/recover tries again. ");
            }
        }
        return ImageController.created(reports.summary(image));
    }

    @PutMapping("/{name}/parts/{file}")
    @Operation(
            operationId = "uploadImagePart",
            summary = "Add pg_wal.tar or a tablespace's archive to a stored base backup",
            requestBody =
                    @RequestBody(
                            required = true,
                            content =
                                    @Content(
                                            mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE,
                                            schema = @Schema(type = "string", format = "binary"))))
    ImageSummary uploadPart(
            @PathVariable @Parameter(example = ImageController.EXAMPLE) String name,
            @PathVariable @Parameter(description = "The name that pg_basebackup gave it", example = "pg_wal.tar")
                    String file,
            HttpServletRequest request) {
        Image image = registry.get(name);
        uploads.addPart(image, file, new RequestArchives(request));
        return reports.summary(image);
    }
}
