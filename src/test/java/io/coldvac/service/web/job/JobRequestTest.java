package io.coldvac.service.web.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.coldvac.engine.options.Measure;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Requests as people type them, and the refusals of those that cannot be understood. */
class JobRequestTest {
    private static final String JOBS = "/api/v1/jobs";
    private static final String PLAIN = """
            {"image": "sample", "database": "shop", "tables": ["stores"], "priority": 3, "options": {"dryRun": true}}""";

    private final ApiClient api = TestService.shared().api();

    static Stream<Arguments> spellings() {
        String loose = """
                // by hand
                {'Image': 'sample', "DATABASE": "shop", "tables": "stores", "priority": "3", "deadline": null,
                 "recover": "OFF", "options": {"dry_run": "On",},}""";
        return Stream.of(
                arguments("application/x-www-form-urlencoded", PLAIN.getBytes(UTF_8)),
                arguments("text/plain", ("\uFEFF" + PLAIN + "\r\n").getBytes(UTF_8)),
                arguments("json", PLAIN.getBytes(UTF_16)),
                arguments("*/*", PLAIN.getBytes(UTF_16LE)),
                arguments("application/json; charset=utf8mb4", PLAIN.getBytes(UTF_8)),
                arguments("", loose.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void everySpellingGivesTheSameJob(String contentType, byte[] body) {
        String[] headers = contentType.isEmpty() ? new String[0] : new String[] {"Content-Type", contentType};

        JsonNode job = api.send("POST", JOBS + "?wait=true", BodyPublishers.ofByteArray(body), headers)
                .expect(200)
                .json();

        assertThat(job.get("state").asString()).isEqualTo("succeeded");
        assertThat(job.get("priority").asInt()).isEqualTo(3);
        assertThat(job.get("options")).hasToString("{\"dryRun\":true}");
        assertThat(job.at("/result/relations/0/name").asString()).isEqualTo("public.stores");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                      | 400 | invalid_request | missing
            {"image": "sample"                                      | 400 | invalid_request | line 1
            {"image": "sample"} {}                                  | 400 | invalid_request | more text
            ["sample"]                                              | 400 | invalid_request | JSON object
            {}                                                      | 400 | invalid_request | "image" is required
            {"image": "sample", "Image": "other"}                   | 400 | invalid_request | same field
            {"image": "sample", "table": "t"}                       | 400 | unknown_field   | Did you mean tables?
            {"image": "sample", "dryRun": true}                     | 400 | unknown_field   | inside "options"
            {"image": "sample", "options": {"freez": true}}         | 400 | unknown_option  | freeze
            {"image": "sample", "options": {"dryRun": "maybe"}}     | 400 | invalid_option  | dryRun
            {"image": "sample", "tables": [null]}                   | 400 | invalid_request | tables[0]
            {"image": "sample", "tables": ["a, b"]}                 | 400 | invalid_name    | a, b
            {"image": "sample", "type": "verfy"}                    | 400 | invalid_request | Did you mean verify?
            {"image": "sample", "priority": 1.5}                    | 400 | invalid_request | whole number
            {"image": "sample", "priority": 1e999999999}            | 400 | invalid_request | priority
            {"image": "sample", "priority": 1001}                   | 400 | invalid_request | -1000 to 1000
            {"image": "sample", "deadline": "2099-01-01T00:00:00"}  | 400 | invalid_request | with its zone
            {"image": "sample", "deadline": "2001-01-01 06:00+02"}  | 400 | invalid_request | 2001-01-01T04:00:00Z has passed
            {"image": "sampel"}                                     | 404 | image_not_found | Did you mean sample?
            """)
    void aRefusalNamesItsCause(String body, int status, String code, String cause) {
        api.get("/api/v1/images/sample").expect(200);

        assertThat(api.post(JOBS, body).problem(status, code)).contains(cause);
    }

    @Test
    void aBodyThatIsNotUnicodeIsRefused() {
        byte[] body = "{\"image\": \"sample\", \"tables\": \"café\"}".getBytes(ISO_8859_1);

        assertThat(api.send("POST", JOBS, BodyPublishers.ofByteArray(body)).problem(400, "invalid_request"))
                .contains("in UTF-8");
    }

    @Test
    void aHugeBodyIsRefused() {
        byte[] body = " ".repeat((4 << 20) + 1).getBytes(UTF_8);

        api.send("POST", JOBS, BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))
                .problem(413, "limit_exceeded");
    }

    @Test
    void queryParametersAreCheckedLikeFields() {
        assertThat(api.get(JOBS + "?stat=queued").problem(400, "unknown_field")).contains("Did you mean state?");
        assertThat(api.get(JOBS + "?state=done").problem(400, "invalid_request"))
                .contains("succeeded");
        api.get(JOBS + "?image=%ff").problem(400, "invalid_request");
        api.get(JOBS + "/?state=").expect(200);
        assertThat(api.get(JOBS + "?size=0").problem(400, "invalid_request")).contains("1 to 1000");
        assertThat(api.post(JOBS + "?wait=soon", PLAIN).problem(400, "invalid_request"))
                .contains("30s");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {JOBS + "/nope", JOBS + "/nope/report", JOBS + "/nope/events", "/actuator/vacuumprogress/nope"})
    void anUnknownJobIsNotFound(String path) {
        api.get(path).problem(404, "job_not_found");
    }

    @ParameterizedTest
    @CsvSource({
        "90,PT1M30S",
        "1.5h,PT1H30M",
        "1h 30min,PT1H30M",
        "5 Minutes,PT5M",
        "pt5m,PT5M",
        "1minute30secs,PT1M30S",
        "1e3s,PT16M40S",
        "0,PT0S",
        "1h30,",
        "1h 5 moons,",
        "P99999999999999D,",
        "2030-01-31T06:00:00Z,",
        "-5s,",
        "5 moons,",
        "PT-5M,"
    })
    void lengthsOfTime(String typed, Duration meant) {
        assertThat(Measure.ANY_TIME.duration(typed)).isEqualTo(Optional.ofNullable(meant));
    }
}
