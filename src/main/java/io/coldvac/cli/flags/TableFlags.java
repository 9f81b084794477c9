package io.coldvac.cli.flags;

import io.coldvac.cli.output.Terminal;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which database and tables a command takes. */
public final class TableFlags {
    @Option(
            names = {"-a", "--all"},
            description = "Every database, template0 too. This is the default.")
    private boolean all;

    @Option(
            names = {"-d", "--dbname", "--database"},
            paramLabel = "DBNAME",
            description = "Only this database.")
    private @Nullable String database;

    @Option(
            names = {"-t", "--table"},
            paramLabel = "TABLE",
            description = "Only this table, named as in SQL. Repeat it for more.")
    private List<String> tables = new ArrayList<>();

    /** PGDATABASE only says where named tables are: it must not quietly narrow a run over the whole cluster. */
    public @Nullable String database(Terminal terminal) {
        if (all && database != null) {
            throw new ColdvacException(ErrorCode.INVALID_REQUEST, "--all and --dbname exclude each other. Keep one.");
        }
        return database != null || all || tables.isEmpty()
                ? database
                : terminal.variable("PGDATABASE").orElse(null);
    }

    public List<String> tables() {
        return tables;
    }
}
