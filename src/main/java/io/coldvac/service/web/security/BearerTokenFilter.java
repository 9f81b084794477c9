package io.coldvac.service.web.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coldvac.service.job.store.DownloadTickets;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Gives a request the permissions of its bearer token. An unknown token counts as none, so that a stale one does not
 * lock its owner out of the page on which to enter another. Tokens are not taken from URLs, which end up in logs.
 * A download may show a ticket instead.
 */
final class BearerTokenFilter extends OncePerRequestFilter {
    private static final String SCHEME = "Bearer ";

    private final AccessProperties access;
    private final DownloadTickets tickets;

    BearerTokenFilter(AccessProperties access, DownloadTickets tickets) {
        this.tickets = tickets;
        this.access = access;
    }

    static @Nullable String tokenOf(HttpServletRequest request) {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        return header != null && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                ? header.substring(SCHEME.length()).strip()
                : null;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        String token = tokenOf(request);
        if (token != null && isAmong(token, access.operateToken())) {
            authenticate("operator", List.of(Permission.READ, Permission.OPERATE));
        } else if (redeemsTicket(request)) {
            authenticate("ticket holder", List.of(Permission.OPERATE));
        } else if (token != null && isAmong(token, access.readToken())) {
            authenticate("reader", List.of(Permission.READ));
        }
        chain.doFilter(request, response);
    }

    static @Nullable String ticketOf(HttpServletRequest request) {
        return Routes.DOWNLOADS.matches(request) ? request.getParameter(DownloadTickets.PARAMETER) : null;
    }

    private boolean redeemsTicket(HttpServletRequest request) {
        String ticket = ticketOf(request);
        String path = request.getRequestURI().substring(request.getContextPath().length());
        return ticket != null && tickets.redeem(ticket, path, Instant.now());
    }

    private static boolean isAmong(String token, List<String> known) {
        // The time that isEqual takes depends on the length of its first argument alone.
        byte[] offered = token.getBytes(UTF_8);
        return known.stream().anyMatch(candidate -> MessageDigest.isEqual(offered, candidate.getBytes(UTF_8)));
    }

    private static void authenticate(String principal, List<Permission> permissions) {
        SecurityContext context = SecurityContextHolder.createEmptyContext();
        context.setAuthentication(new PreAuthenticatedAuthenticationToken(principal, null, permissions));
        SecurityContextHolder.setContext(context);
    }
}
