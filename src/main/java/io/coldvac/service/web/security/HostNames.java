package io.coldvac.service.web.security;

import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The names under which this service expects to be reached. No name is ever looked up: a stranger answers that. */
final class HostNames {
    private static final Pattern PORT = Pattern.compile("\\.?(:\\d*)?$");

    private final Set<String> configured;

    HostNames(List<String> allowedHosts) {
        configured = allowedHosts.stream().map(url -> hostOf(authorityOf(url))).collect(Collectors.toSet());
    }

    /** The {@code host[:port]} of a URL. Text without a scheme is taken to begin with it. */
    static String authorityOf(String url) {
        return url.replaceFirst("^[A-Za-z][A-Za-z0-9+.-]*://", "")
                .split("[/?#]", 2)[0]
                .toLowerCase(Locale.ROOT);
    }

    boolean isConfigured(String authority) {
        return configured.contains(hostOf(authority));
    }

    boolean isOurs(String authority) {
        String host = hostOf(authority);
        return host.equals("localhost") || isLoopbackAddress(host) || configured.contains(host);
    }

    private static String hostOf(String authority) {
        return PORT.matcher(authority.toLowerCase(Locale.ROOT)).replaceFirst("");
    }

    private static boolean isLoopbackAddress(String host) {
        try {
            return InetAddress.ofLiteral(host).isLoopbackAddress();
        } catch (IllegalArgumentException notAnAddress) {
            return false;
        }
    }
}
