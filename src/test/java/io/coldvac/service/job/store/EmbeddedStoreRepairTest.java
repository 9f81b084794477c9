package io.coldvac.service.job.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedStoreRepairTest {
    private static final String FILE = "jobs/store.mv.db";

    /** A copy of the open file is what a kill leaves. With no retention, space is reused from the first commits on. */
    @Test
    void aKillAfterAnyCommitLosesNone(@TempDir Path directory) throws IOException, SQLException {
        Path home = directory.resolve("home");
        try (Connection store =
                        DriverManager.getConnection(StoreLocation.under(home).getJdbcUrl() + ";RETENTION_TIME=0");
                Statement sql = store.createStatement()) {
            sql.execute("create table t (n int, pad varchar); insert into t values (0, '')");
            for (int n = 1; n <= 40; n++) {
                sql.execute("update t set n = " + n + ", pad = repeat('x', " + n % 5 * 3000 + ")");
                Path killed = directory.resolve("killed-" + n);
                Files.createDirectories(killed.resolve("jobs"));
                Files.copy(home.resolve(FILE), killed.resolve(FILE));
                assertThat(lastCommit(killed)).isEqualTo(n);
            }
        }
    }

    private static int lastCommit(Path home) throws SQLException {
        try (Connection store =
                        DriverManager.getConnection(StoreLocation.under(home).getJdbcUrl());
                Statement sql = store.createStatement();
                ResultSet row = sql.executeQuery("select n from t")) {
            return row.next() ? row.getInt(1) : -1;
        }
    }
}
