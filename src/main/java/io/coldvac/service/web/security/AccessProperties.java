package io.coldvac.service.web.security;

import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code coldvac.access}.
 *
 * @param operateToken allows everything; several, separated by commas, let a token be replaced without a gap
 * @param readToken allows looking, but no change and no download
 * @param allowAnonymous lets the service listen off loopback with no token
 * @param allowedHosts names beside localhost under which a service without tokens is reached
 */
@ConfigurationProperties(AccessProperties.PREFIX)
record AccessProperties(
        @DefaultValue List<String> operateToken,
        @DefaultValue List<String> readToken,
        boolean allowAnonymous,
        @DefaultValue List<String> allowedHosts) {
    static final String PREFIX = "coldvac.access";

    AccessProperties {
        operateToken = stripped(operateToken);
        readToken = stripped(readToken);
        allowedHosts = stripped(allowedHosts);
    }

    boolean hasTokens() {
        return !operateToken.isEmpty() || !readToken.isEmpty();
    }

    /** A Secret made from a file ends in a newline, and an unset shell variable must not become a valid token. */
    private static List<String> stripped(List<String> values) {
        return values.stream()
                .map(String::strip)
                .filter(value -> !value.isEmpty())
                .toList();
    }

    @Override
    public String toString() {
        return "AccessProperties[tokens hidden]";
    }
}
