package io.coldvac.engine.vacuum;

import static java.util.stream.Collectors.toSet;

import io.coldvac.engine.analyze.AnalyzePlan;
import io.coldvac.engine.analyze.Backlog;
import io.coldvac.engine.analyze.Chore;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.Todo;
import io.coldvac.engine.vacuum.result.VacuumResult;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Works out what a job leaves for the server. */
final class Todos {
    private Todos() {}

    /** Adds what the files show, once the job's writes are in place. */
    static VacuumResult found(Storage storage, VacuumRequest request, List<TableFacts> finished, VacuumResult result) {
        List<Todo> todo = new ArrayList<>(result.todo());
        finished.stream()
                .filter(TableFacts::awaitsIndexVacuum)
                .map(TableFacts::table)
                .forEach(table -> todo.add(new Todo(
                        table.database().name(),
                        table.qualifiedName(),
                        "Its dead line pointers stay, because coldvac cannot read one of its indexes.",
                        "VACUUM " + table.qualifiedName() + ";")));
        Set<RelFileLocator> withRows = finished.stream()
                .filter(facts -> facts.result().tuplesRemaining() > 0)
                .map(facts -> facts.table().file().locator())
                .collect(toSet());
        Set<List<String>> listed = new HashSet<>(todo.stream().map(Todos::key).toList());
        try {
            Backlog.of(
                            storage,
                            request.location(),
                            finished.stream().map(TableFacts::table).toList(),
                            table -> withRows.contains(table.file().locator()),
                            request.options().full())
                    .stream()
                    .map(chore -> of(chore, chore.kind().need()))
                    .filter(entry -> listed.add(key(entry)))
                    .forEach(todo::add);
            return result.withTodo(todo);
        } catch (ColdvacException e) {
            // The job's own work stands, whatever is wrong with these files.
            return result.withTodo(todo)
                    .withWarning("The list of what is left for the server is incomplete. " + e.getMessage());
        }
    }

    /** Drops what the plan covers, and adds what it has not done, each with its reason. */
    static VacuumResult after(VacuumResult result, AnalyzePlan plan, Map<Chore, String> failed) {
        Set<List<String>> covered =
                plan.covered().map(chore -> key(of(chore, ""))).collect(toSet());
        Stream<Todo> left = Stream.concat(failed.entrySet().stream(), plan.withheld().entrySet().stream())
                .map(entry -> of(entry.getKey(), entry.getValue()));
        return result.withTodo(Stream.concat(
                        left, result.todo().stream().filter(entry -> !covered.contains(key(entry))))
                .toList());
    }

    private static Todo of(Chore chore, String reason) {
        return new Todo(chore.database().name(), chore.relation(), reason, chore.advice());
    }

    private static List<String> key(Todo entry) {
        return List.of(entry.database(), entry.sql());
    }
}
