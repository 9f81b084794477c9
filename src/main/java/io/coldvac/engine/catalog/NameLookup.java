package io.coldvac.engine.catalog;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Suggestions;
import io.coldvac.engine.name.SqlName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds relations in one database by their SQL names. */
final class NameLookup {
    /** The server's default search path, but for the schema of the current user, who is unknown here. */
    private static final List<String> SEARCH_PATH = List.of("pg_catalog", "public");

    private final DatabaseCatalog catalog;

    /** By name, then by schema: a schema for each tenant puts one name into thousands of them. */
    private final Map<String, Map<String, ClassRow>> byName = new HashMap<>();

    NameLookup(DatabaseCatalog catalog) {
        this.catalog = catalog;
        for (ClassRow row : catalog.relations()) {
            byName.computeIfAbsent(row.name(), _ -> new TreeMap<>()).putIfAbsent(catalog.schema(row), row);
        }
    }

    DatabaseCatalog catalog() {
        return catalog;
    }

    /** A name without a schema that is not on the search path is accepted if only one schema has it. */
    Optional<ClassRow> find(SqlName name) {
        Map<String, ClassRow> rows = byName.getOrDefault(catalog.encoding().stored(name.name()), Map.of());
        String schema = name.schema();
        for (String tried :
                schema == null ? SEARCH_PATH : List.of(catalog.encoding().stored(schema))) {
            ClassRow row = rows.get(tried);
            if (row != null) {
                return Optional.of(row);
            }
        }
        if (schema != null) {
            return Optional.empty();
        }
        if (rows.size() > 1) {
            List<String> some =
                    rows.values().stream().limit(10).map(catalog::qualifiedName).toList();
            throw new ColdvacException(
                    ErrorCode.AMBIGUOUS_NAME,
                    name + " is in " + rows.size() + " schemas. Name the one that you mean: " + String.join(", ", some)
                            + (rows.size() > some.size() ? ", ..." : "."));
        }
        return rows.values().stream().findFirst();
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
