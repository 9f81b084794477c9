package io.coldvac.service.image.store;

import io.coldvac.engine.archive.Attributes;
import io.coldvac.engine.archive.Trees;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.layout.ClusterLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The file {@code image.json}. A stored image's record names no path, so the home directory can be moved.
 *
 * @param format raised only for a change that an older release would misread
 * @param path an attached image's data directory, with links resolved
 */
public record ImageRecord(
        int format,
        String id,
        String createdAt,
        @Nullable String path,
        Map<String, String> links,
        Attributes attributes) {
    static final String FILE = "image.json";
    private static final int FORMAT = 1;

    // A mapper of its own, so that no web setting can change what is stored.
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    public static ImageRecord stored(Attributes attributes) {
        return create(null, Map.of(), attributes);
    }

    public static ImageRecord attached(ClusterLocation location) {
        Map<String, String> links = new TreeMap<>();
        location.links().forEach((link, place) -> links.put(link, place.toString()));
        return create(location.dataDirectory().toString(), links, Attributes.NONE);
    }

    private static ImageRecord create(@Nullable String path, Map<String, String> links, Attributes attributes) {
        String now = Instant.ofEpochMilli(System.currentTimeMillis()).toString();
        return new ImageRecord(FORMAT, UUID.randomUUID().toString(), now, path, links, attributes);
    }

    /** This record in the place of an image. It takes over the id, and with that the policy. */
    public ImageRecord replacing(Image former) {
        return new ImageRecord(format, former.id(), createdAt, path, links, attributes);
    }

    static ImageRecord read(Path file) throws IOException {
        try {
            JsonNode json = MAPPER.readTree(Files.readAllBytes(file));
            int format = json.required("format").asInt();
            if (format > FORMAT) {
                throw new ColdvacException(
                        ErrorCode.UNSUPPORTED_FORMAT,
                        file + " has format " + format + ", and this coldvac reads up to " + FORMAT
                                + ". Use the release that wrote it.");
            }
            List.of("id", "links", "attributes").forEach(json::required);
            Instant.parse(json.required("createdAt").asString());
            return MAPPER.treeToValue(json, ImageRecord.class);
        } catch (JacksonException | DateTimeException e) {
            throw new ColdvacException(
                    ErrorCode.CORRUPT_FILE, file + " is damaged. Delete the image, then add it again.", e);
        }
    }

    void write(Path file) throws IOException {
        Files.write(file, MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(this));
        Trees.sync(file);
    }

    Map<String, Path> linkedPlaces() {
        return links.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, link -> Path.of(link.getValue())));
    }
}
