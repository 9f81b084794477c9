package io.coldvac.service.web.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.service.job.store.DownloadTickets;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokenTest {
    private static final String[] READ = {"Authorization", "Bearer look"};
    private static final String[] OPERATE = {"Authorization", "Bearer old-key"};

    @AutoClose
    private static final TestService SERVICE =
            TestService.start("coldvac.access.operate-token=old-key, new-key", "coldvac.access.read-token=look\n");

    private final ApiClient api = SERVICE.api();

    @ParameterizedTest
    @ValueSource(strings = {"/actuator/health", "/actuator/health/readiness", "/swagger-ui/index.html", "/v3/api-docs"})
    void probesAndPagesAreOpen(String path) {
        api.get(path).expect(200);
        api.get(path, "Authorization", "Bearer stale").expect(200);
    }

    @Test
    void allElseNeedsAToken() {
        var missing = api.get("/api/v1/images");
        assertThat(missing.problem(401, "unauthenticated")).contains("Authorization: Bearer");
        assertThat(missing.header("WWW-Authenticate")).startsWith("Bearer");
        api.get("/actuator/prometheus?access_token=look").expect(401);
        api.get("/actuator/prometheus", "Authorization", "Bearer loo").expect(401);
        api.get("/actuator/prometheus", "Authorization", "Bearer ").expect(401);

        api.get("/actuator/prometheus", READ).expect(200);
        api.get("/actuator/prometheus", OPERATE).expect(200);
        api.get("/actuator/prometheus", "Authorization", "bearer  new-key").expect(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"POST", "PUT", "PATCH", "DELETE"})
    void theReadTokenChangesNothing(String method) {
        assertThat(api.send(method, "/api/v1/images/none", BodyPublishers.noBody(), READ)
                        .problem(403, "forbidden"))
                .contains("operate token");
    }

    @ParameterizedTest
    @ValueSource(strings = {"archive", "%61rchive", "archive/", "archive?format=tar", "slice?table=t"})
    void downloadingNeedsTheOperateToken(String route) {
        String path = "/api/v1/images/none/" + route;
        api.get(path, READ).problem(403, "forbidden");
        api.send("HEAD", path, BodyPublishers.noBody(), READ).expect(403);
        assertThat(api.get(path, OPERATE).status()).isNotIn(401, 403);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/api/v1/images/none/archive;x", "/dashboard/../api/v1/images", "/api//v1/images"})
    void aPathThatCouldBeReadTwoWaysIsRefused(String path) {
        api.get(path, READ).problem(400, "invalid_request");
    }

    @Test
    void aCallerLearnsWhatItMayDo() {
        api.get("/api/v1/access").expect(401);
        assertThat(api.get("/api/v1/access", READ).text()).isEqualTo("{\"tokens\":true,\"permission\":\"read\"}");
        assertThat(api.get("/api/v1/access", OPERATE).text()).contains("operate");
    }

    @Test
    void aLinkDownloadsOneImageOnce() {
        String route = "/api/v1/images/sample/archive/link";
        api.post(route, "", READ).problem(403, "forbidden");
        api.post(route.replace("sample", "none"), "", OPERATE).problem(404, "image_not_found");
        String url = api.post(route, "", OPERATE).expect(200).json().get("url").asString();

        assertThat(url).doesNotContain("old-key");
        api.get(url.replace("sample", "other")).expect(401);
        api.get(url.replace("archive", "slice")).expect(401);
        api.delete(url).expect(401);
        assertThat(api.get(url).expect(200).header("Content-Disposition")).contains("sample.tar");
        assertThat(api.get(url).problem(401, "unauthenticated")).contains("has been used");
    }

    @Test
    void aLinkExpires() {
        String path = "/api/v1/images/sample/archive";
        String ticket =
                SERVICE.bean(DownloadTickets.class).issue(path, Instant.now().minus(DownloadTickets.LIFE));
        api.get(path + "?ticket=" + ticket).problem(401, "unauthenticated");
    }

    @Test
    void swaggerUiCanAskForTheToken() {
        assertThat(api.get("/v3/api-docs")
                        .json()
                        .at("/components/securitySchemes/token/scheme")
                        .asString())
                .isEqualTo("bearer");
    }

    @Test
    void offLoopbackTheServiceDoesNotStartWithoutOne() {
        assertThatThrownBy(() -> TestService.start("server.address=0.0.0.0")).hasMessageContaining("without a token");
    }
}
