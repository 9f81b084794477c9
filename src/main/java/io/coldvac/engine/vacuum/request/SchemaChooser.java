package io.coldvac.engine.vacuum.request;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Suggestions;
import io.coldvac.engine.name.SqlName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Chooses tables by schema. A TOAST table goes with its table.
 *
 * @param included SQL names; none for every schema
 */
public record SchemaChooser(List<String> included, List<String> excluded) implements TableChooser {

    public boolean isSet() {
        return !included.isEmpty() || !excluded.isEmpty();
    }

    @Override
    public List<Table> choose(Cluster cluster, List<Table> selected) {
        Set<String> present = selected.stream().map(Table::schema).collect(Collectors.toCollection(TreeSet::new));
        Set<String> wanted = included.isEmpty() ? present : resolve(included, present);
        Set<String> unwanted = resolve(excluded, present);
        return TableChooser.families(selected).stream()
                .filter(family -> wanted.contains(family.getFirst().schema()))
                .filter(family -> !unwanted.contains(family.getFirst().schema()))
                .flatMap(List::stream)
                .toList();
    }

    /** A misspelt schema is an error: excluding it in vain would vacuum what was to be left alone. */
    private static Set<String> resolve(List<String> typed, Set<String> present) {
        Set<String> names = new HashSet<>();
        for (String text : typed) {
            String name = SqlName.parse(text).name();
            if (!present.contains(name)) {
                throw new ColdvacException(
                        ErrorCode.NOT_FOUND,
                        "No table is in a schema named " + SqlName.quote(name) + "."
                                + Suggestions.didYouMean(
                                        name,
                                        present.stream().map(SqlName::shown).toList()));
            }
            names.add(name);
        }
        return names;
    }
}
