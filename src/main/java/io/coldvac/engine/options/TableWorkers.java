package io.coldvac.engine.options;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Worker counts by table name. It reads to a sorted map. */
final class TableWorkers implements ValueType {
    private static final int MAX_TABLES = 1000;
    private static final int MAX_NAME_CHARS = 300;

    private final ValueType workers;

    TableWorkers(ValueType workers) {
        this.workers = workers;
    }

    @Override
    public @Nullable Map<String, Object> read(Object value) {
        if (!(value instanceof Map<?, ?> tables) || tables.size() > MAX_TABLES) {
            return null;
        }
        Map<String, Object> counts = new TreeMap<>();
        for (Map.Entry<?, ?> entry : tables.entrySet()) {
            String table = String.valueOf(entry.getKey()).strip();
            Object count = entry.getValue();
            if (table.isEmpty() || table.length() > MAX_NAME_CHARS || count == null) {
                return null;
            }
            if (counts.containsKey(table)) {
                throw new ColdvacException(
                        ErrorCode.INVALID_OPTION,
                        "tableParallel is given twice for " + Spelling.quote(table) + ". Keep one.");
            }
            boolean off = Boolean.FALSE.equals(ValueTypes.SWITCH.read(count));
            counts.put(table, off ? 0 : workers.require("tableParallel for " + Spelling.quote(table), count));
        }
        return Collections.unmodifiableMap(counts);
    }

    @Override
    public String expected() {
        return "an object of at most " + MAX_TABLES + " table names and worker counts, such as {\"orders\": 0}";
    }

    @Override
    public String jsonType() {
        return "object";
    }
}
