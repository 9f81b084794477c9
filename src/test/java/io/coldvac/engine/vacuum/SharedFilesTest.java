package io.coldvac.engine.vacuum;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Command;
import io.coldvac.testing.FileTrees;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs on directories that share files with another cluster. Each must leave every byte as it was. */
class SharedFilesTest {
    private static final Storage STORAGE = new FileStorage();
    private static final String LINK_WAL = "mv data/pg_wal wal; ln -s $PWD/wal data/pg_wal;";
    private static final String MORE_ROWS = "insert into t select generate_series(1, 30000)";

    @AutoClose
    private static final TestCluster BASE = TestCluster.initdb(Postgres.newest(), "--wal-segsize=1");

    private static String table;

    @AutoClose
    private final TestCluster original = BASE.copy();

    @BeforeAll
    static void fill() {
        table = BASE.configure("wal_keep_size = 64MB").start().sql("""
                create table t as select generate_series(1, 2000) id;
                delete from t where id > 1000;
                select pg_relation_filepath('t')""");
        BASE.stop();
    }

    private void shell(String script) {
        Command.of("bash", "-ec", script)
                .environment(Map.of("TABLE", table))
                .in(original.directory())
                .output();
    }

    /** Everything is vouched for, so only evidence can refuse it. */
    private ClusterLocation at(String name) {
        return new ClusterLocation(original.directory().resolve(name), List.of(original.directory()), Map.of());
    }

    private String lastSegment() {
        return original.tool("pg_controldata").replaceAll("(?s).*REDO WAL file: +(\\w+).*", "$1");
    }

    private static void vacuum(ClusterLocation location, VacuumOptions.Builder options) {
        VacuumResult result = new Vacuum(STORAGE)
                .run(new VacuumRequest(location, "postgres", List.of("t"), options.build()), new JobControl());
        if (!result.failures().isEmpty()) {
            throw result.failures().getFirst();
        }
    }

    private void assertRefused(ErrorCode code, String words, Runnable job) {
        SortedMap<String, String> before = FileTrees.fingerprint(original.directory());
        ColdvacException refusal = catchThrowableOfType(ColdvacException.class, job::run);
        assertThat(refusal).hasMessageContaining(words);
        assertThat(refusal.code()).isEqualTo(code);
        assertThat(FileTrees.fingerprint(original.directory())).isEqualTo(before);
    }

    private void assertNoJobRuns(String name, ErrorCode code, String words) {
        assertRefused(code, words, () -> vacuum(at(name), VacuumOptions.builder()));
        assertRefused(
                code, words, () -> vacuum(at(name), VacuumOptions.builder().dryRun(true)));
    }

    @Test
    void aCopyLeavesTheWalAndTheTablespaceOfItsOriginalAlone() {
        shell(LINK_WAL);
        original.start()
                .sql("create tablespace far location '%s'; alter table t set tablespace far"
                        .formatted(original.newDirectory("far")));
        original.stop();
        shell("cp -a data copy; cp -a data half; rm half/pg_wal; cp -a wal half/pg_wal");
        original.start().sql(MORE_ROWS);
        original.crash();

        assertNoJobRuns("copy", ErrorCode.LINK_NOT_ALLOWED, "pg_wal leads to");
        assertNoJobRuns("half", ErrorCode.LINK_NOT_ALLOWED, "far, which the data directory");

        original.start().stop();
        vacuum(at("data"), VacuumOptions.builder());
        assertThat(original.start().sql("select count(*) from t")).isEqualTo("31000");
    }

    @Test
    void laterWalIsRefusedUntilItIsGivenUpAsTheRefusalSays() {
        String segment = lastSegment();
        shell(LINK_WAL + "cp -a data earlier");
        original.start().sql(MORE_ROWS);
        original.stop();
        shell("rm -r data; mv earlier data");

        assertNoJobRuns("data", ErrorCode.WAL_UNAVAILABLE, "segments after " + segment);
        assertRefused(
                ErrorCode.WAL_UNAVAILABLE,
                "WAL goes on",
                () -> vacuum(at("data"), VacuumOptions.builder().wal(WalMode.NONE)));

        // A server overwrites the start of the later WAL, and the rest is no less someone's.
        original.start().stop();
        assertNoJobRuns("data", ErrorCode.WAL_UNAVAILABLE, "WAL goes on");

        shell("for f in wal/0*; do if [[ $f > wal/%s ]]; then rm $f; fi; done".formatted(lastSegment()));
        original.start().sql("select pg_switch_wal()");
        original.stop();
        vacuum(at("data"), VacuumOptions.builder());
        assertThat(original.start().sql("select count(*) from t")).isEqualTo("1000");
    }

    @ParameterizedTest
    @CsvSource({
        "ln data/$TABLE shared, HARD_LINKED_FILE, hard links",
        "ln data/global/pg_control shared, HARD_LINKED_FILE, pg_control",
        "ln data/pg_wal/$SEGMENT shared, HARD_LINKED_FILE, pg_wal/0",
        "cp -al data shared, HARD_LINKED_FILE, hard links",
        "mv data/$TABLE shared; ln -s $PWD/shared data/$TABLE, LINK_NOT_ALLOWED, real copy",
        "mv data/pg_wal/$SEGMENT shared; ln -s $PWD/shared data/pg_wal/$SEGMENT, LINK_NOT_ALLOWED, real copy",
        "mv data/pg_wal/archive_status shared; ln -s $PWD/shared data/pg_wal/archive_status, LINK_NOT_ALLOWED, archive_"
    })
    void theDryRunRefusesTheSharedFilesThatTheRealRunDoes(String sharing, ErrorCode code, String words) {
        shell("SEGMENT=" + lastSegment() + ";" + sharing);
        assertNoJobRuns("data", code, words);
    }

    @Test
    void aSharedStatusFileIsRefusedWhereTheJobWouldAddAPageToIt() {
        original.setNextXid(32768).start().stop();
        shell("ln data/pg_xact/0000 shared");
        assertNoJobRuns("data", ErrorCode.HARD_LINKED_FILE, "pg_xact/0000");
    }

    @Test
    void recoveringACopyDoesNotLiftTheFenceOfItsOriginal() throws IOException {
        shell("mv data/global global; ln -s $PWD/global data/global");
        original.start().stop();
        Path data = original.dataDirectory();
        Fence.raise(STORAGE, data, ControlFile.parse(Files.readAllBytes(data.resolve(ControlFile.PATH))), false);
        shell("cp -a data copy");

        assertRefused(ErrorCode.LINK_NOT_ALLOWED, "global leads to", () -> Recovery.recover(STORAGE, at("copy")));
        assertThat(Recovery.recover(STORAGE, at("data"))).isTrue();
    }
}
