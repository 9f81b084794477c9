package io.coldvac.service.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.job.Bloat;
import io.coldvac.testing.Command;
import io.coldvac.testing.TestCluster;
import io.coldvac.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A client that OpenAPI Generator makes of the checked-in document, with nothing corrected by hand. */
class GeneratedClientTest {
    private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");
    private static final String USER = """
            import org.openapitools.client.*;
            import org.openapitools.client.api.*;
            import org.openapitools.client.model.*;

            void main(String[] arguments) throws ApiException {
                ApiClient client = new ApiClient();
                client.updateBaseUri(arguments[0]);
                for (JobRequest.TypeEnum type : List.of(JobRequest.TypeEnum.VACUUM, JobRequest.TypeEnum.VERIFY, JobRequest.TypeEnum.INSPECT)) {
                    JobRequest request = new JobRequest().image(arguments[1]).type(type).database("postgres").addTablesItem("t0");
                    Job job = new JobsApi(client).submitJob(request, null, "true", true);
                    IO.println(job.getState() + " " + switch (job.getResult().getActualInstance()) {
                        case VacuumSummary vacuum -> "removed " + vacuum.getRelations().getFirst().getTuplesRemoved();
                        case VerifyResult verify -> "found " + verify.getFindingCount();
                        case InspectSummary inspect -> "saw " + inspect.getRelations().getFirst().getName();
                        default -> "something else";
                    });
                }
            }
            """;

    @Test
    void runsJobsAndTellsTheirResultsApart(@TempDir Path directory) throws IOException {
        java("-jar", Tools.directory("openapi-generator").resolve("openapi-generator-cli.jar"), "generate")
                .with(
                        "--input-spec=openapi/coldvac.yaml",
                        "--generator-name=java",
                        "--library=native",
                        "--output=" + directory)
                .with(
                        "--global-property=apis=Jobs,models,supportingFiles,apiTests=false,apiDocs=false,modelTests=false,modelDocs=false")
                .with(
                        "--additional-properties=sourceFolder=.,useJakartaEe=true,openApiNullable=false,useOneOfDiscriminatorLookup=true")
                .output();
        Path user = Files.writeString(directory.resolve("User.java"), USER);
        ApiClient api = TestService.shared().api();

        try (TestCluster cluster = Bloat.copy()) {
            String image = api.attach(cluster.dataDirectory());
            String printed = java(user, api.uri(""), image)
                    .environment(Map.of("CLASSPATH", System.getProperty("java.class.path")))
                    .output();

            assertThat(printed.lines())
                    .containsExactly(
                            "succeeded removed " + Bloat.DEAD_ROWS, "succeeded found 0", "succeeded saw public.t0");
            api.delete("/api/v1/images/" + image).expect(204);
        }
    }

    private static Command java(Object... arguments) {
        return Command.of(JAVA, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC").with(arguments);
    }
}
