package io.coldvac.service.web.image;

import io.coldvac.engine.archive.Compression;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.service.image.ImageRegistry;
import io.coldvac.service.image.store.Image;
import io.coldvac.service.image.transfer.ImageDownloads;
import io.coldvac.service.job.store.DownloadTickets;
import io.coldvac.service.web.body.QueryParameters;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.util.UriComponentsBuilder;

/** Hands archives out. A failure part-way breaks the connection, and the archive then has no end marker. */
@RestController
@RequestMapping(ImageController.PATH)
@Tag(name = ImageController.TAG)
final class DownloadController {
    private static final String TAR = "application/x-tar";

    private final ImageRegistry registry;
    private final ImageDownloads downloads;
    private final DownloadTickets tickets;

    DownloadController(ImageRegistry registry, ImageDownloads downloads, DownloadTickets tickets) {
        this.registry = registry;
        this.downloads = downloads;
        this.tickets = tickets;
    }

    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @Parameter(
            schema =
                    @Schema(
                            allowableValues = {"none", "gzip", "zstd"},
                            defaultValue = "none"))
    @interface CompressionName {}

    record DownloadLink(
            @Schema(description = "A path on this service, with its query")
            String url) {}

    @GetMapping("/{name}/archive")
    @Operation(
            operationId = "downloadImage",
            summary = "Download an image as a tar archive",
            description = "It keeps modes, owners and empty directories, and holds the WAL and the tablespaces, so "
                    + "PostgreSQL starts on it. The reply is 409 while a job writes to the image.")
    @ApiResponse(
            responseCode = "200",
            description = "The data directory",
            content = @Content(mediaType = TAR, schema = @Schema(type = "string", format = "binary")))
    @Parameter(name = DownloadTickets.PARAMETER, in = ParameterIn.QUERY, hidden = true)
    void archive(
            @PathVariable @Parameter(example = "sample") String name,
            @RequestParam(defaultValue = "none") @CompressionName String compression,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        Image image = registry.get(name);
        Compression chosen = Compression.named(compression);
        send(request, response, name, chosen, destination -> downloads.archive(image, chosen, destination));
    }

    @PostMapping("/{name}/archive/link")
    @Operation(
            operationId = "createDownloadLink",
            summary = "Get a link that downloads an image without a token",
            description = "For a browser. The link works once, within a minute. What would refuse the download now "
                    + "refuses this request.")
    DownloadLink link(
            @PathVariable @Parameter(example = "sample") String name,
            @RequestParam(defaultValue = "none") @CompressionName String compression,
            HttpServletRequest request) {
        Image image = registry.get(name);
        Compression.named(compression);
        downloads.checkArchive(image);
        String path = ImageController.PATH + "/" + image.name() + "/archive";
        return new DownloadLink(UriComponentsBuilder.fromPath(request.getContextPath() + path)
                .queryParam("compression", compression)
                .queryParam(DownloadTickets.PARAMETER, tickets.issue(path, Instant.now()))
                .toUriString());
    }

    @GetMapping("/{name}/slice")
    @Operation(
            operationId = "downloadSlice",
            summary = "Download some tables of an image as a slice",
            description = "A slice can be uploaded and vacuumed like any image. `coldvac apply` puts the result back.")
    @ApiResponse(
            responseCode = "200",
            description = "The slice",
            content = @Content(mediaType = TAR, schema = @Schema(type = "string", format = "binary")))
    @Parameter(
            name = "table",
            in = ParameterIn.QUERY,
            required = true,
            description = "An SQL name. Repeat the parameter for several tables.",
            example = "orders",
            schema = @Schema(type = "string"))
    @Parameter(name = "tables", in = ParameterIn.QUERY, hidden = true)
    void slice(
            @PathVariable @Parameter(example = "sample") String name,
            @RequestParam(required = false)
                    @Parameter(description = "Needed where several databases have the table", example = "shop")
                    @Nullable
                    String database,
            @RequestParam(defaultValue = "none") @CompressionName String compression,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        Image image = registry.get(name);
        Compression chosen = Compression.named(compression);
        // Not bound as a list, which Spring would split at the commas inside a quoted name.
        List<String> tables = Stream.of("table", "tables")
                .map(new QueryParameters(request)::all)
                .flatMap(List::stream)
                .toList();
        if (tables.isEmpty()) {
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST, "A slice needs a table. Add ?table=NAME to the address.");
        }
        send(
                request,
                response,
                name + "-slice",
                chosen,
                destination -> downloads.slice(image, database, tables, chosen, destination));
    }

    private interface Download {
        void to(ImageDownloads.Destination destination) throws IOException;
    }

    /** Stops a download at the point where its body would begin. */
    private static final class HeadersOnly extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private static void send(
            HttpServletRequest request,
            HttpServletResponse response,
            String stem,
            Compression compression,
            Download download)
            throws IOException {
        try {
            download.to(() -> {
                response.setContentType(compression.mediaType());
                response.setHeader(
                        HttpHeaders.CONTENT_DISPOSITION,
                        ContentDisposition.attachment()
                                .filename(stem + compression.ending())
                                .build()
                                .toString());
                if (request.getMethod().equals("HEAD")) {
                    throw new HeadersOnly();
                }
                return response.getOutputStream();
            });
        } catch (HeadersOnly e) {
            response.flushBuffer();
        }
    }
}
