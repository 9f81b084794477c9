package io.coldvac.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.coldvac.cli.output.ExitCode;
import io.coldvac.cli.output.Progress;
import io.coldvac.cli.output.Terminal;
import io.coldvac.engine.fence.DirectoryLock;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class CliTest {
    private static TestCluster bloated;
    private static String ordersFile;

    private final TestCluster cluster = bloated.copy();
    private final Map<String, String> environment = new HashMap<>();
    private boolean interactive;

    record Run(int exit, String out, String err) {
        JsonNode json() {
            return JsonMapper.shared().readTree(out);
        }

        Run expect(ExitCode code) {
            assertThat(exit).as("%s%s", out, err).isEqualTo(code.number());
            return this;
        }

        Map<String, Long> removed() {
            Map<String, Long> removed = new HashMap<>();
            json().at("/result/relations")
                    .forEach(table -> removed.put(
                            table.get("name").asString(),
                            table.get("tuplesRemoved").asLong()));
            return removed;
        }
    }

    @BeforeAll
    static void build() {
        bloated = TestCluster.create(Postgres.newest()).start();
        bloated.sql("""
                create table orders (id int primary key);
                insert into orders select generate_series(1, 20000);
                delete from orders where id % 4 = 0;
                create schema audit;
                create table audit.log (id int, note text);
                insert into audit.log select generate_series(1, 100);
                delete from audit.log where id <= 10;
                """);
        ordersFile = bloated.sql("select pg_relation_filepath('orders')");
        bloated.stop();
    }

    @AfterAll
    static void dropTemplate() {
        bloated.close();
    }

    @AfterEach
    void dropCopy() {
        cluster.close();
    }

    @Test
    void vacuumsTheClusterThatPgdataNames() {
        environment.put("PGDATA", cluster.dataDirectory().toString());

        Run vacuum = run("vacuum", "--all", "--freeze", "-j", "2").expect(ExitCode.OK);

        assertThat(vacuum.out()).containsPattern("5,000 +15,000 .* postgres: public.orders");
        assertThat(vacuum.err()).isEmpty();
        run("verify").expect(ExitCode.OK);
        assertThat(cluster.start()
                        .sql("select count(*), (select max(age(datfrozenxid)) < 5 from pg_database) from orders"))
                .isEqualTo("15000|t");
    }

    @Test
    void aDryRunAndInspectReportWithoutWriting() {
        SortedMap<String, String> before = cluster.fingerprint();

        Run dryRun = onCluster("vacuum", "--dry-run", "-d", "postgres", "-t", "orders", "--json");
        Run inspect = onCluster("inspect", "-d", "postgres", "-t", "orders", "--json");

        assertThat(dryRun.expect(ExitCode.OK).removed()).containsOnly(entry("public.orders", 5000L));
        assertThat(inspect.expect(ExitCode.OK)
                        .json()
                        .at("/result/relations/0/name")
                        .asString())
                .isEqualTo("public.orders");
        assertThat(cluster.fingerprint()).isEqualTo(before);
    }

    @Test
    void inspectShowsOnlySoManyTablesInEveryFormat() {
        assertThat(inspectTwoTables("-n", "1").expect(ExitCode.OK).out())
                .contains("postgres: public.orders", "(1 more, which")
                .doesNotContain("audit.log");
        assertThat(inspectTwoTables("-n", "1", "--json")
                        .expect(ExitCode.OK)
                        .json()
                        .at("/result/bloat"))
                .hasSize(1);
        assertThat(inspectTwoTables("-n", "1", "--csv").expect(ExitCode.OK).out())
                .hasLineCount(2);
        assertThat(inspectTwoTables("-n", "0").expect(ExitCode.USAGE).err()).contains("Give 1 or more tables");
    }

    @Test
    void inspectPrintsNothingButCsvWhenAsked() {
        assertThat(inspectTwoTables("--csv").expect(ExitCode.OK).out().lines())
                .satisfiesExactly(
                        header -> assertThat(header).startsWith("database,name,advice,bytes,"),
                        row -> assertThat(row)
                                .startsWith("\"postgres\",\"public.orders\",\"vacuum\",")
                                .contains(",15000,5000,"),
                        row -> assertThat(row)
                                .startsWith("\"postgres\",\"audit.log\",\"nothing\",")
                                .contains(",90,10,"));
    }

    private Run inspectTwoTables(String... flags) {
        Stream<String> tables = Stream.of("-d", "postgres", "-t", "orders", "-t", "audit.log");
        return onCluster("inspect", Stream.concat(tables, Stream.of(flags)).toArray(String[]::new));
    }

    @Test
    void aSwitchDoesNotSwallowTheDirectoryAfterIt() {
        Run run = run(
                "vacuum",
                "--json",
                "-dpostgres",
                "-torders",
                "--freeze=off",
                "--dry-run",
                cluster.dataDirectory().toString());

        assertThat(run.expect(ExitCode.OK).json().at("/result/dryRun").asBoolean())
                .isTrue();
        assertThat(run.json().at("/result/relations/0/mode").asString()).isEqualTo("normal");
    }

    @Test
    void vacuumdbsFlagsReachTheEngine() {
        JsonNode table = onCluster(
                        "vacuum", "-d", "postgres", "-t", "orders", "-F", "--no-index-cleanup", "-P", "0", "--json")
                .expect(ExitCode.OK)
                .json()
                .at("/result/relations/0");

        assertThat(table.get("tuplesFrozen").asLong()).isEqualTo(15_000);
        assertThat(table.get("deadItemsKept").asLong()).isEqualTo(5000);
    }

    @Test
    void vacuumdbsFiltersChooseTables() {
        assertThat(chosen("-n", "audit")).hasSize(2).containsEntry("audit.log", 10L);
        assertThat(chosen("-n", "audit", "--no-process-main").keySet())
                .singleElement()
                .asString()
                .startsWith("pg_toast.");
        assertThat(chosen("-N", "audit")).containsKey("public.orders").doesNotContainKey("audit.log");
        assertThat(chosen("--min-xid-age", "1000000")).isEmpty();
        assertThat(onCluster("vacuum", "-N", "audti").expect(ExitCode.USAGE).err())
                .contains("Did you mean audit?");
    }

    @Test
    void aSliceGoesOutAndComesBack() {
        String slice = cluster.directory().resolve("slice").toString();

        onCluster("slice", "-d", "postgres", "-t", "orders", "-o", slice).expect(ExitCode.OK);
        assertThat(run("vacuum", slice, "--json").expect(ExitCode.OK).removed()).containsEntry("public.orders", 5000L);
        assertThat(run("vacuum", slice).expect(ExitCode.OK).out()).contains("Next: apply the slice to its origin.");
        onCluster("apply", "--slice", slice).expect(ExitCode.OK);

        assertThat(chosen("-t", "orders")).containsOnly(entry("public.orders", 0L));
        cluster.start().stop();
        onCluster("apply", "--slice", slice).expect(ExitCode.BUSY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            vacum                                   | Did you mean vacuum?
            vacuum                                  | set PGDATA
            vacuum /no/such/place                   | does not exist
            vacuum DIR --frezee                     | Did you mean --freeze?
            vacuum DIR -Z                           | vacuumdb --analyze-only
            vacuum DIR -h localhost                 | connects to no server
            vacuum DIR --freeze=perhaps             | --freeze must be true, false, on or off
            vacuum DIR --maintenance-work-mem 1     | --maintenance-work-mem must be from 64kB
            vacuum DIR --truncate --no-truncate     | contradicts
            vacuum DIR --dry-run=on,off             | --dry-run must be
            vacuum DIR --dry-run --dry-run=off      | --dry-run
            vacuum DIR -P 1 --parallel 2            | --parallel
            vacuum DIR --table-parallel t=1 --table-parallel t=2 | --table-parallel is given twice
            vacuum DIR --all -d postgres            | exclude each other
            vacuum DIR -d postgres -t oders         | orders?
            --json vacuum DIR                       | A command comes before its flags
            slice DIR -t orders                     | --output
            bench comprae                           | Did you mean compare?
            """)
    void misuseSaysWhatToDo(String line, String message) {
        String[] args = line.replace("DIR", cluster.dataDirectory().toString()).split(" ");

        assertThat(run(args).expect(ExitCode.USAGE).err()).contains(message).doesNotContain("Exception");
    }

    @Test
    void aRunningServerIsRefusedInJson() {
        cluster.start();

        JsonNode reply = onCluster("vacuum", "--json").expect(ExitCode.REFUSED).json();

        assertThat(reply.get("state").asString()).isEqualTo("failed");
        assertThat(reply.at("/error/code").asString()).isEqualTo("server_running");
    }

    @Test
    void recoverDoesNotCallACrashedServerRecovered() {
        assertThat(onCluster("recover").expect(ExitCode.OK).out()).contains("Nothing to recover");

        cluster.start().crash();
        onCluster("recover").expect(ExitCode.REFUSED);
    }

    @Test
    void damageHasItsOwnExitCodeAndOtherTablesAreFinished() throws IOException {
        try (RandomAccessFile file =
                new RandomAccessFile(cluster.dataDirectory().resolve(ordersFile).toFile(), "rw")) {
            file.seek(3 * Page.BYTES + 5000);
            file.writeLong(-1);
        }

        Run vacuum = onCluster("vacuum", "-d", "postgres", "--json").expect(ExitCode.DAMAGED);

        assertThat(vacuum.json().at("/error/block").asInt()).isEqualTo(3);
        assertThat(vacuum.removed()).containsEntry("audit.log", 10L);
        onCluster("verify", "-d", "postgres", "-t", "orders").expect(ExitCode.DAMAGED);
    }

    @Test
    void aHeldDirectoryIsBusy() {
        try (DirectoryLock _ = DirectoryLock.exclusive(new FileStorage(), cluster.dataDirectory())) {
            onCluster("vacuum").expect(ExitCode.BUSY);
        }
    }

    @Test
    void aTimeoutStopsCleanlyUnderAProgressBar() {
        interactive = true;

        Run run = onCluster("vacuum", "--max-bytes-per-second", "8kB", "--timeout", "1s")
                .expect(ExitCode.STOPPED);

        assertThat(run.err()).containsPattern("\r.*\\[[#-]{20}] +\\d+% ETA").contains("Finished work is kept");
        assertThat(cluster.start().sql("select count(*) from orders")).isEqualTo("15000");
    }

    @Test
    void aCommandThatTimedOutAndTheNextOneAccountForEveryRow() {
        String flags = "--json -d postgres -t orders --no-index-cleanup --max-bytes-per-second 8kB --timeout 1s";
        Run part = onCluster("vacuum", flags.split(" ", -1)).expect(ExitCode.STOPPED);
        Run rest =
                onCluster("vacuum", "--json", "-d", "postgres", "-t", "orders").expect(ExitCode.OK);

        assertThat(rest.removed())
                .containsEntry("public.orders", 5000 - part.removed().getOrDefault("public.orders", 0L));
    }

    @Test
    void progressShowsTheTimeLeftAndNoEscapes() {
        assertThat(new Progress(42.9, 3725.0, "t\033[2J").line(80))
                .isEqualTo("[########------------]  42% ETA 1:02:05  t?[2J");
    }

    @Test
    void helpListsEveryOptionAndExitCode() {
        assertThat(run("--help").expect(ExitCode.OK).out()).contains("vacuum", "recover", "serve", "Exit codes");
        assertThat(run("help", "vacuum").expect(ExitCode.OK).out()).contains("--heap-vacuum-workers", "--no-truncate");
    }

    @Test
    void settingsAloneStartTheService() {
        assertThat(Cli.serviceArguments(new String[0])).isPresent();
        assertThat(Cli.serviceArguments(new String[] {"serve", "--server.port=1"})
                        .orElseThrow())
                .containsExactly("--server.port=1");
        assertThat(Cli.serviceArguments(new String[] {"--help"})).isEmpty();
        assertThat(Cli.serviceArguments(new String[] {"--freeze", "vacuum"})).isEmpty();
    }

    private Map<String, Long> chosen(String... flags) {
        return onCluster(
                        "vacuum",
                        Stream.concat(Stream.of("--dry-run", "--json", "-d", "postgres"), Stream.of(flags))
                                .toArray(String[]::new))
                .expect(ExitCode.OK)
                .removed();
    }

    private Run onCluster(String command, String... flags) {
        return run(Stream.concat(Stream.of(command, cluster.dataDirectory().toString()), Stream.of(flags))
                .toArray(String[]::new));
    }

    private Run run(String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Cli.run(args, new Terminal(new PrintWriter(out), new PrintWriter(err), environment, interactive));
        return new Run(exit, out.toString(), err.toString());
    }
}
