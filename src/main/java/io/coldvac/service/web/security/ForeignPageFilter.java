package io.coldvac.service.web.security;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.service.web.Problems;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Keeps other people's web pages away from a service that has no tokens. A page has two ways in: it can send a request
 * across origins, which the browser labels as such, or point its own host name at 127.0.0.1 (DNS rebinding), which shows
 * in the Host header. Clients that are not browsers send no such labels and pass, whatever their Content-Type.
 */
final class ForeignPageFilter extends OncePerRequestFilter {
    private static final String FETCH_SITE = "Sec-Fetch-Site";

    private final HostNames names;
    private final boolean anyHost;

    /** @param anyHost for a service that is open to its network on purpose, under names that it was not told */
    ForeignPageFilter(HostNames names, boolean anyHost) {
        this.names = names;
        this.anyHost = anyHost;
    }

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        return Routes.PROBES.matches(request);
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        String objection = objectionTo(request);
        if (objection == null) {
            chain.doFilter(request, response);
        } else {
            Problems.write(response, new ColdvacException(ErrorCode.FORBIDDEN, objection));
        }
    }

    private @Nullable String objectionTo(HttpServletRequest request) {
        // The header itself: getServerName() may follow X-Forwarded-Host, which a page can set.
        String host = Objects.requireNonNullElse(request.getHeader(HttpHeaders.HOST), "localhost");
        if (!anyHost && !names.isOurs(host)) {
            return "This service has no token, so it does not answer under the host name \"" + host
                    + "\". Use localhost, add the name to coldvac.access.allowed-hosts, or set"
                    + " coldvac.access.operate-token.";
        }
        // A link from anywhere may open the dashboard; it gives nothing away.
        if (!Routes.PAGES.matches(request) && comesFromAnotherOrigin(request, host)) {
            return "This service has no token, so it refuses requests that a web page of another origin makes."
                    + " Use its own dashboard, Swagger UI or curl, or set coldvac.access.operate-token.";
        }
        return null;
    }

    private boolean comesFromAnotherOrigin(HttpServletRequest request, String host) {
        // "same-site" is foreign too: it takes in every other port of localhost.
        String site = request.getHeader(FETCH_SITE);
        if (site != null && !site.equals("same-origin") && !site.equals("none")) {
            return true;
        }
        return isForeign(request.getHeader(HttpHeaders.ORIGIN), host)
                || isForeign(request.getHeader(HttpHeaders.REFERER), host);
    }

    private boolean isForeign(@Nullable String url, String host) {
        if (url == null) {
            return false;
        }
        // Behind a proxy that rewrites Host, our own pages carry the proxy's name.
        String authority = HostNames.authorityOf(url);
        return !authority.equalsIgnoreCase(host) && !names.isConfigured(authority);
    }
}
