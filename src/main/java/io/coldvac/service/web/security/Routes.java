package io.coldvac.service.web.security;

import java.util.Arrays;
import org.springframework.http.HttpMethod;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.OrRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;

/** The routes by what they give away. Whatever is not named here changes something, and needs the operate token. */
final class Routes {
    static final RequestMatcher PROBES = reading("/actuator/health/**");

    /** The same in every installation, and needed to get as far as entering a token. */
    static final RequestMatcher PAGES = reading(
            "/",
            "/index.html",
            "/favicon.ico",
            "/dashboard/**",
            "/webjars/preact/**",
            "/swagger-ui.html",
            "/swagger-ui/**",
            "/v3/api-docs/**",
            "/v3/api-docs.yaml");

    /** These hand out an image's files, and so its rows. */
    static final RequestMatcher DOWNLOADS = reading("/api/v1/images/*/archive/**", "/api/v1/images/*/slice/**");

    /** Not all of /actuator: an operator may expose endpoints such as the heap dump, which would hold the tokens. */
    static final RequestMatcher READS =
            reading("/api/**", "/actuator", "/actuator/info", "/actuator/prometheus", "/actuator/vacuumprogress/**");

    private Routes() {}

    private static RequestMatcher reading(String... patterns) {
        return new OrRequestMatcher(Arrays.stream(patterns)
                .<RequestMatcher>mapMulti((pattern, matchers) -> {
                    matchers.accept(PathPatternRequestMatcher.pathPattern(HttpMethod.GET, pattern));
                    matchers.accept(PathPatternRequestMatcher.pathPattern(HttpMethod.HEAD, pattern));
                })
                .toList());
    }
}
