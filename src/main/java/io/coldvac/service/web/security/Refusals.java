package io.coldvac.service.web.security;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.service.web.ImageNames;
import io.coldvac.service.web.Problems;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.web.AuthenticationEntryPoint;
import org.springframework.security.web.access.AccessDeniedHandler;
import org.springframework.security.web.firewall.RequestRejectedException;
import org.springframework.security.web.firewall.RequestRejectedHandler;

/** Words Spring Security's refusals as problem documents, with the challenges of RFC 6750. */
final class Refusals implements AuthenticationEntryPoint, AccessDeniedHandler, RequestRejectedHandler {
    private static final String CHALLENGE = "Bearer realm=\"coldvac\"";

    @Override
    public void commence(HttpServletRequest request, HttpServletResponse response, AuthenticationException cause)
            throws IOException {
        boolean offered = BearerTokenFilter.tokenOf(request) != null;
        response.setHeader(HttpHeaders.WWW_AUTHENTICATE, CHALLENGE + (offered ? ", error=\"invalid_token\"" : ""));
        String detail = offered
                ? "The token is not one of this service's. Ask its operator for the read or the operate token."
                : "This service needs a token. Send the header \"Authorization: Bearer TOKEN\".";
        if (BearerTokenFilter.ticketOf(request) != null) {
            detail = "This download link has been used, or has expired. Ask for a new one.";
        }
        Problems.write(response, new ColdvacException(ErrorCode.UNAUTHENTICATED, detail));
    }

    @Override
    public void handle(HttpServletRequest request, HttpServletResponse response, AccessDeniedException cause)
            throws IOException {
        response.setHeader(HttpHeaders.WWW_AUTHENTICATE, CHALLENGE + ", error=\"insufficient_scope\"");
        Problems.write(
                response,
                new ColdvacException(
                        ErrorCode.FORBIDDEN,
                        "The read token can neither change anything nor download an image. Use the operate token."));
    }

    @Override
    public void handle(HttpServletRequest request, HttpServletResponse response, RequestRejectedException cause)
            throws IOException {
        Problems.write(
                response,
                ImageNames.objectionTo(request)
                        .orElse(new ColdvacException(
                                ErrorCode.INVALID_REQUEST,
                                cause.getMessage() + ". Check the method, the URL and the headers.")));
    }
}
