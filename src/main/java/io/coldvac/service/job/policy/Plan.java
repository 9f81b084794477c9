package io.coldvac.service.job.policy;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a policy makes of an image.
 *
 * @param tables every table and TOAST table, in the order of urgency
 * @param failures one for each table or database that could not be judged
 * @param workers the cluster's limits for the chosen tables
 */
public record Plan(List<Decision> tables, List<String> warnings, List<ColdvacException> failures, Workers workers) {
    public List<Decision> chosen() {
        return tables.stream().filter(Decision::chosen).toList();
    }

    /** The chosen ones among {@code all}, most urgent first. */
    List<Table> pick(List<Table> all) {
        Map<String, Table> byId = new HashMap<>();
        all.forEach(table -> byId.put(
                Integer.toUnsignedLong(table.oid()) + "/" + table.database().name(), table));
        return chosen().stream()
                .flatMap(decision -> Stream.ofNullable(byId.get(decision.oid() + "/" + decision.database())))
                .toList();
    }
}
