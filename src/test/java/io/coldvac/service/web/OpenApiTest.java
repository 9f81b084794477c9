package io.coldvac.service.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OpenApiTest {
    private static final Path CHECKED_IN = Path.of("openapi/coldvac.yaml");

    private final ApiClient api = TestService.shared().api();

    @Test
    void theCheckedInDocumentIsTheServedOne() throws IOException {
        String served = api.get("/v3/api-docs.yaml").expect(200).text();
        if (Boolean.getBoolean("openapi.update")) {
            Files.writeString(CHECKED_IN, served);
        }

        assertThat(CHECKED_IN)
                .as("The API has changed. Regenerate with: ./mvnw test -Dtest=OpenApiTest -Dopenapi.update")
                .usingCharset(StandardCharsets.UTF_8)
                .hasContent(served);
    }

    @Test
    void everyReferenceLeadsSomewhere() {
        JsonNode document = api.get("/v3/api-docs").json();

        assertThat(document.findValuesAsString("$ref"))
                .isNotEmpty()
                .allMatch(reference -> document.at(reference.substring(1)).isObject());
    }

    @Test
    void everyExampleOfAJobSucceedsAsItStands() {
        JsonNode paths = api.get("/v3/api-docs").json().get("paths");
        String examples = "/requestBody/content/application~1json/examples";
        JsonNode retune = paths.get("/api/v1/jobs/{id}").at("/patch" + examples).findValue("value");

        assertThat(paths.get("/api/v1/jobs").at("/post" + examples))
                .isNotEmpty()
                .allSatisfy(example -> {
                    String id = api.submit(example.get("value"));
                    if (example.at("/value/options").has("maxBytesPerSecond")) {
                        api.patch("/api/v1/jobs/" + id, retune).expect(200);
                    }
                    api.awaitSuccess(id);
                });
        assertThat(api.get("/swagger-ui/index.html").expect(200).text()).contains("swagger-ui");
    }
}
