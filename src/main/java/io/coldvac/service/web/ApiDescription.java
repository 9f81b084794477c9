package io.coldvac.service.web;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.options.Options;
import io.coldvac.engine.options.Setting;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.PathItem;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.ArraySchema;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.parameters.PathParameter;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.responses.ApiResponses;
import io.swagger.v3.oas.models.servers.Server;
import io.swagger.v3.oas.models.tags.Tag;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.stereotype.Component;

/** What the OpenAPI document needs beyond the controllers' own annotations. */
@Component
final class ApiDescription implements OpenApiCustomizer {
    private static final String PROGRESS = "/actuator/vacuumprogress";

    @Override
    public void customise(OpenAPI api) {
        api.info(new Info()
                .title("coldvac")
                .version("v1")
                .description("VACUUM for the files of a stopped PostgreSQL cluster. The examples work as they stand, "
                        + "on the bundled image `sample`."));
        // Relative, so that the document is the same on every port and behind every proxy.
        api.servers(List.of(new Server().url("/")));
        if (api.getTags() != null) {
            api.setTags(api.getTags().stream()
                    .sorted(Comparator.comparing(Tag::getName))
                    .toList());
        }
        api.schema("JobOptions", options());
        api.path(PROGRESS, new PathItem().get(progress("listProgress", "List the tables that are being vacuumed")));
        api.path(
                PROGRESS + "/{jobId}",
                new PathItem()
                        .get(progress("getJobProgress", "List the tables that one job is vacuuming")
                                .addParametersItem(
                                        new PathParameter().name("jobId").schema(new StringSchema()))));
        describeProblem(requireNonNull(api.getComponents().getSchemas().get("Problem")));
        ApiResponse problem = new ApiResponse()
                .description("An RFC 9457 problem document. A 429 or 503 comes with Retry-After")
                .content(content("application/problem+json", reference("Problem")));
        api.getPaths().values().stream()
                .flatMap(path -> path.readOperations().stream())
                .forEach(operation -> operation.getResponses().addApiResponse("default", problem));
    }

    /** Here and not as annotations, since the record belongs to the engine. */
    private static void describeProblem(Schema<?> problem) {
        Function<String, Schema<?>> field =
                name -> requireNonNull(problem.getProperties().get(name));
        field.apply("type").example("urn:coldvac:problem:image_not_found");
        field.apply("title").example("Image not found");
        field.apply("status").example(404);
        field.apply("detail").description("The cause, and what to do next");
        StringSchema code = new StringSchema()
                ._enum(Arrays.stream(ErrorCode.values())
                        .map(ErrorCode::slug)
                        .sorted()
                        .toList());
        problem.addProperty("code", code.description("Stable, for programs").example("image_not_found"));
    }

    private static Schema<?> options() {
        Schema<?> options = new ObjectSchema().description("Names may also be in snake_case or PostgreSQL's spelling");
        for (Setting option : Options.ALL.all()) {
            Schema<String> schema = new Schema<>();
            schema.description(option.description() + " Takes " + option.type().expected() + ".");
            schema.addType(option.type().jsonType());
            option.type().words().forEach(schema::addEnumItemObject);
            options.addProperty(option.name(), schema);
        }
        return options;
    }

    private static Operation progress(String id, String summary) {
        ApiResponse rows = new ApiResponse()
                .description("One row for each table, as in pg_stat_progress_vacuum")
                .content(content("application/json", new ArraySchema().items(reference("ProgressRow"))));
        return new Operation()
                .operationId(id)
                .summary(summary)
                .addTagsItem("Jobs")
                .responses(new ApiResponses().addApiResponse("200", rows));
    }

    private static Content content(String mediaType, Schema<?> schema) {
        return new Content().addMediaType(mediaType, new MediaType().schema(schema));
    }

    private static Schema<?> reference(String name) {
        return new Schema<>().$ref(name);
    }
}
