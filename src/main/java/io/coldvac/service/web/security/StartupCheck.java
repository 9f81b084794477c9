package io.coldvac.service.web.security;

import java.net.InetAddress;
import java.util.Collections;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.core.env.Environment;

/** Refuses settings that would leave images open by accident, before any port is bound. */
final class StartupCheck {
    private static final String HIDDEN = "(hidden)";

    private StartupCheck() {}

    static void require(AccessProperties access, Environment environment) {
        if (!Collections.disjoint(access.operateToken(), access.readToken())) {
            throw new InvalidConfigurationPropertyValueException(
                    "coldvac.access.read-token", HIDDEN, "It is also an operate token. Give the two different values.");
        }
        if (Stream.concat(access.operateToken().stream(), access.readToken().stream())
                .anyMatch(token -> !token.matches("[ -~]+"))) {
            throw new IllegalStateException("A token under coldvac.access has a character that an HTTP header cannot"
                    + " carry. Use printable ASCII, such as the output of \"openssl rand -hex 20\".");
        }
        if (!access.hasTokens() && !access.allowAnonymous() && !listensOnLoopbackOnly(environment)) {
            String setting = isLoopback(environment, "server.address") ? "management.server.port" : "server.address";
            throw new InvalidConfigurationPropertyValueException(
                    setting,
                    environment.getProperty(setting),
                    "An image holds every row and password hash of its cluster, so coldvac does not listen off"
                            + " loopback without a token. Set coldvac.access.operate-token"
                            + " (COLDVAC_ACCESS_OPERATE_TOKEN), or accept the risk with"
                            + " --coldvac.access.allow-anonymous=true.");
        }
    }

    static boolean listensOnLoopbackOnly(Environment environment) {
        // A management port of its own does not inherit server.address.
        int managementPort = environment.getProperty("management.server.port", Integer.class, -1);
        boolean separate = managementPort == 0
                || (managementPort > 0
                        && managementPort != environment.getProperty("server.port", Integer.class, 8080));
        return isLoopback(environment, "server.address")
                && (!separate || isLoopback(environment, "management.server.address"));
    }

    /** An address that is not set means every interface. */
    private static boolean isLoopback(Environment environment, String setting) {
        var address = Binder.get(environment).bind(setting, InetAddress.class);
        return address.isBound()
                && !environment.getProperty(setting, "").isBlank()
                && address.get().isLoopbackAddress();
    }
}
