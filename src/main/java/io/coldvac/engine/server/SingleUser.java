package io.coldvac.engine.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.settings.ServerSettings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs one database's statements in a single-user server, which needs neither a login nor leave to connect. */
final class SingleUser implements Consumer<String> {
    private static final String FROM_FILE = "exec \"$@\" <\"$0\"";
    private static final Pattern ERROR = Pattern.compile("(?:ERROR|FATAL|PANIC):  (.{0,1000})");

    /** The log repeats a statement after its error, and each begins with its number. */
    private static final Pattern FAILED = Pattern.compile("STATEMENT:  /\\* (\\d{1,9}) \\*/");

    private final List<Sql> statements;
    private final BiConsumer<Sql, String> errors;
    private volatile String error = "the server crashed";

    private SingleUser(List<Sql> statements, BiConsumer<Sql, String> errors) {
        this.statements = statements;
        this.errors = errors;
    }

    static void run(
            IsolatedServer server,
            ServerSite site,
            ServerSettings settings,
            List<Sql> statements,
            BiConsumer<Sql, String> errors)
            throws IOException {
        Database database = statements.getFirst().database();
        SingleUser log = new SingleUser(statements, errors);
        Path script = site.keepScript(log.script());
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", FROM_FILE, script.toString()));
        command.addAll(server.singleUserCommand(SqlName.unshown(database.name()), settings));
        try (TetheredProcess process = server.start(command, Map.of(), TetheredProcess.Stop.SINGLE_USER, log)) {
            if (process.awaitExit(server::check) != 0) {
                statements.forEach(sql -> errors.accept(sql, log.error));
            }
        }
    }

    private byte[] script() {
        ByteArrayOutputStream script = new ByteArrayOutputStream();
        for (int number = 0; number < statements.size(); number++) {
            script.writeBytes(("/* " + number + " */ ").getBytes(US_ASCII));
            script.writeBytes(statements.get(number).bytes());
            script.write('\n');
        }
        return script.toByteArray();
    }

    @Override
    public void accept(String line) {
        Matcher failed = FAILED.matcher(line);
        Matcher message = ERROR.matcher(line);
        if (failed.find()) {
            int number = Integer.parseInt(requireNonNull(failed.group(1)));
            if (number < statements.size()) {
                errors.accept(statements.get(number), error);
            }
        } else if (message.find()) {
            error = requireNonNull(message.group(1));
        }
    }
}
