package io.coldvac.cluster;

import java.util.Locale;
import java.util.Optional;

/** One {@code name = value} of a PostgreSQL configuration file. The name is in lower case. */
record ConfigLine(String name, String value) {
    /** Empty for a comment or a blank line. The equals sign is optional, as it is for the server. */
    static Optional<ConfigLine> parse(String text) {
        String line = text.strip();
        int end = 0;
        while (end < line.length() && isNameCharacter(line.charAt(end))) {
            end++;
        }
        if (end == 0) {
            return Optional.empty();
        }
        String rest = line.substring(end).stripLeading();
        String value = rest.startsWith("=") ? rest.substring(1).stripLeading() : rest;
        return Optional.of(new ConfigLine(
                line.substring(0, end).toLowerCase(Locale.ROOT),
                value.startsWith("'") ? unquote(value) : value.split("#", 2)[0].strip()));
    }

    private static boolean isNameCharacter(char c) {
        return Character.isLetterOrDigit(c) || c == '_' || c == '.';
    }

    private static String unquote(String quoted) {
        StringBuilder value = new StringBuilder();
        int at = 1;
        while (at < quoted.length()) {
            boolean escape = (quoted.charAt(at) == '\\' && at + 1 < quoted.length()) || quoted.startsWith("''", at);
            if (escape) {
                at++;
            } else if (quoted.charAt(at) == '\'') {
                break;
            }
            value.append(quoted.charAt(at++));
        }
        return value.toString();
    }
}
