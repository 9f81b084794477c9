package io.coldvac.engine.options;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Suggestions;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A family of settings, each found by any spelling of any of its names. */
public final class SettingFamily {
    private static final int MAX_NAME_CHARS = 100;
    private static final int MIN_FRAGMENT_CHARS = 4;

    private final String noun;
    private final List<Setting> all;
    private final Map<String, String> advice;
    private final Map<String, Setting> byFoldedName = new LinkedHashMap<>();

    /**
     * Makes a family.
     *
     * @param noun what errors call one of them, such as "option"
     * @param advice by folded name, a sentence on something that people will look for here in vain
     */
    public SettingFamily(String noun, List<Setting> all, Map<String, String> advice) {
        this.noun = noun;
        this.all = List.copyOf(all);
        this.advice = advice;
        for (Setting setting : all) {
            byFoldedName.put(Spelling.fold(setting.name()), setting);
            setting.aliases().forEach(alias -> byFoldedName.put(Spelling.fold(alias), setting));
        }
    }

    public List<Setting> all() {
        return all;
    }

    /** Throws {@code UNKNOWN_OPTION}, with the nearest name, if there is no such setting. */
    public Setting named(String name) {
        String folded = name.length() > MAX_NAME_CHARS ? "" : Spelling.fold(name);
        Setting setting = byFoldedName.get(folded);
        if (setting == null) {
            throw new ColdvacException(
                    ErrorCode.UNKNOWN_OPTION, "Unknown " + noun + " " + Spelling.quote(name) + ". " + help(folded));
        }
        return setting;
    }

    /** The canonical forms, in the family's order. A null leaves a setting at its default. */
    public Map<String, Object> read(Map<String, ?> given) {
        Map<String, @Nullable Object> values = new HashMap<>();
        for (Map.Entry<String, ?> entry : given.entrySet()) {
            Setting setting = named(entry.getKey());
            Object typed = entry.getValue();
            Object value = typed == null ? null : setting.type().require(setting.name(), typed);
            Object earlier = values.getOrDefault(setting.name(), value);
            if (!Objects.equals(earlier, value)) {
                throw new ColdvacException(
                        ErrorCode.INVALID_OPTION,
                        setting.name() + " is given twice, as " + earlier + " and as " + value + ". Keep one.");
            }
            values.put(setting.name(), value);
        }
        Map<String, Object> ordered = new LinkedHashMap<>();
        for (Setting setting : all) {
            Object value = values.get(setting.name());
            if (value != null) {
                ordered.put(setting.name(), value);
            }
        }
        return Collections.unmodifiableMap(ordered);
    }

    private String help(String folded) {
        String sentence = advice.get(folded);
        if (sentence != null) {
            return sentence;
        }
        Optional<String> meant = Suggestions.nearest(folded, byFoldedName.keySet())
                .or(() -> byFoldedName.keySet().stream()
                        .filter(known -> folded.length() >= MIN_FRAGMENT_CHARS && known.contains(folded))
                        .findFirst());
        return meant.isPresent()
                ? "Did you mean " + named(meant.get()).name() + "?"
                : all.stream().map(Setting::name).collect(Collectors.joining(", ", "The known ones are ", "."));
    }
}
