package io.coldvac.service.web.dashboard;

import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** An archive goes up through Swagger UI's file picker, under the example's name. */
class SwaggerUploadTest {
    @Test
    void uploadsThePickedFile() {
        ApiClient api = TestService.shared().api();
        String operation = "#operations-Images-uploadImage";
        try (Browser browser = new Browser()) {
            browser.open(api.uri("/swagger-ui.html"));
            browser.expect(operation, "/api");
            browser.run("document.querySelector(arguments[0]).click()", operation + " button");
            browser.fill(
                    operation + " input[type=file]",
                    Path.of("src/main/resources/sample/shop.tar.zst")
                            .toAbsolutePath()
                            .toString());
            browser.click("Execute");

            browser.expect(".live-responses-table", "201", "\"backup\"", "\"shop\"");
        }
        api.delete("/api/v1/images/backup").expect(204);
    }
}
