package io.coldvac.cluster;

import io.coldvac.error.ColdvacException;
import io.coldvac.error.ErrorCode;
import io.coldvac.error.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds relations in one database by their SQL names. */
final class NameLookup {
    /** The server's default search path, but for the schema of the current user, who is unknown here. */
    private static final List<String> SEARCH_PATH = List.of("pg_catalog", "public");

    private final DatabaseCatalog catalog;
    private final Map<String, List<ClassRow>> byName = new HashMap<>();

    NameLookup(DatabaseCatalog catalog) {
        this.catalog = catalog;
        for (ClassRow row : catalog.relations()) {
            byName.computeIfAbsent(row.name(), _ -> new ArrayList<>(1)).add(row);
        }
    }

    DatabaseCatalog catalog() {
        return catalog;
    }

    /** A name without a schema that is not on the search path is accepted if only one schema has it. */
    Optional<ClassRow> find(SqlName name) {
        List<ClassRow> rows = byName.getOrDefault(catalog.encoding().truncate(name.name()), List.of());
        String schema = name.schema();
        for (String tried :
                schema == null ? SEARCH_PATH : List.of(catalog.encoding().truncate(schema))) {
            for (ClassRow row : rows) {
                if (catalog.schema(row).equals(tried)) {
                    return Optional.of(row);
                }
            }
        }
        if (schema != null) {
            return Optional.empty();
        }
        if (rows.size() > 1) {
            List<String> some =
                    rows.stream().limit(10).map(catalog::qualifiedName).toList();
            throw new ColdvacException(
                    ErrorCode.AMBIGUOUS_NAME,
                    name + " is in " + rows.size() + " schemas. Name the one that you mean: " + String.join(", ", some)
                            + (rows.size() > some.size() ? ", ..." : "."));
        }
        return rows.stream().findFirst();
    }

    /** The table that was probably meant: a slip in the name counts before a wrong schema. */
    Optional<String> suggest(SqlName name) {
        List<ClassRow> tables = catalog.relations().stream()
                .filter(row -> row.holdsRows() || row.kind() == 'p')
                .toList();
        List<ClassRow> inSchema = tables.stream()
                .filter(row -> catalog.schema(row).equals(name.schema()))
                .toList();
        return nearest(name, inSchema).or(() -> nearest(name, tables));
    }

    private Optional<String> nearest(SqlName name, List<ClassRow> candidates) {
        return Suggestions.nearest(
                        name.name(), candidates.stream().map(ClassRow::name).toList())
                .flatMap(found -> candidates.stream()
                        .filter(row -> row.name().equals(found))
                        .findFirst())
                .map(catalog::qualifiedName);
    }
}
