package io.coldvac.engine.options;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * One named value.
 *
 * @param aliases its other names, such as PostgreSQL's
 */
public record Setting(String name, ValueType type, String description, List<String> aliases) {
    public Setting(String name, ValueType type, String description, String... aliases) {
        this(name, type, description, List.of(aliases));
    }

    /** The command line's spelling of a setting's name. */
    public static String flag(String name) {
        return "--" + name.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
    }

    /** The bytes or microseconds that {@code canonical} holds for this setting, which must be a {@link Measure}. */
    public long amount(Map<String, Object> canonical, long fallback) {
        Object value = canonical.get(name);
        return value == null ? fallback : ((Measure) type).amount(value);
    }

    public boolean isOn(Map<String, Object> canonical, boolean fallback) {
        return (Boolean) canonical.getOrDefault(name, fallback);
    }

    public int integer(Map<String, Object> canonical, int fallback) {
        return (Integer) canonical.getOrDefault(name, fallback);
    }
}
