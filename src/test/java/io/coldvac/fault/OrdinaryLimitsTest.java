package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.Main;
import io.coldvac.engine.fence.Fence;
import io.coldvac.testing.Command;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.ServerAccount;
import io.coldvac.testing.TestCluster;
import io.coldvac.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The real command, in a process that may do less than the tests' own. */
class OrdinaryLimitsTest {
    private static final int FOREIGN_GROUP = 54_321;

    @Test
    void everyCommandWorksOnMoreFilesThanItMayOpen() {
        try (TestCluster cluster = TestCluster.create(Postgres.newest()).start()) {
            cluster.sql("""
                    create table wide as select generate_series(1, 20) as id;
                    select 'create index on wide (id)' from generate_series(1, 400) \\gexec
                    delete from wide where id > 5;
                    select format('create table t%s as select 1 as id; delete from t%1$s', g) from generate_series(1, 60) g \\gexec
                    """);
            Path data = cluster.stop().dataDirectory();
            Path slice = cluster.directory().resolve("slice");
            // Each jar of the tests' class path takes a descriptor.
            int limit = 128 + System.getProperty("java.class.path").split(":", -1).length;
            List<String> limited = List.of(Tools.program("prlimit").toString(), "--nofile=" + limit);

            coldvac(limited, "vacuum", "--dry-run", data);
            coldvac(limited, "slice", "-d", "postgres", "-t", "wide", "-o", slice, data);
            coldvac(limited, "vacuum", slice);
            coldvac(limited, "apply", "--slice", slice, data);
            coldvac(limited, "vacuum", "--freeze", data);
            coldvac(limited, "verify", data);

            assertThat(cluster.start().sql("select count(*), pg_relation_size('t60') from wide"))
                    .isEqualTo("5|0");
        }
    }

    @Test
    void anOwnerOutsideTheFilesGroupCanVacuumAndOpensNothingToItsOwnGroup() throws IOException {
        Specimen specimen = Specimen.of(Postgres.newest());
        try (TestCluster cluster = specimen.cluster()) {
            Path data = cluster.dataDirectory();
            giveToForeignGroup(data);
            Command.of("chmod", "-R", "g+rX", data).output();

            coldvac(asAnyOwner(), "vacuum", "-d", "postgres", "-t", "churned", data);

            assertThat(Files.getPosixFilePermissions(data.resolve(specimen.file("churned") + "_vm")))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
            assertThat(data.resolve(Fence.DIRECTORY)).doesNotExist();
            ServerAccount.give(data);
            assertThat(Specimen.rowsOf(cluster.start())).isEqualTo(specimen.rows());
        }
    }

    private static void giveToForeignGroup(Path tree) {
        String owner = Command.of("id", "-u").output() + ":" + FOREIGN_GROUP;
        Command.Result result = Command.of(ServerAccount.testsRunAsRoot() ? List.of() : List.of("env", "sudo", "-n"))
                .with("chown", "-hR", owner, tree)
                .run();
        assertThat(result.exitCode())
                .withFailMessage(
                        "Only root can give files to a group that their owner is not in. Run this test as root, or"
                                + " allow sudo without a password. %s",
                        result.err())
                .isZero();
    }

    /** Without this capability root is like any owner: it can give a file only to a group that it is in. */
    private static List<String> asAnyOwner() {
        return ServerAccount.testsRunAsRoot()
                ? List.of(Tools.program("setpriv").toString(), "--bounding-set=-chown", "--inh-caps=-chown")
                : List.of();
    }

    private static void coldvac(List<String> launcher, Object... arguments) {
        Command.of(launcher)
                .with(OtherProcess.java(Main.class).toArray())
                .with(arguments)
                .output();
    }
}
