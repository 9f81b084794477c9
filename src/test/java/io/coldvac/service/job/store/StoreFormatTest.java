package io.coldvac.service.job.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;

class StoreFormatTest {

    @Test
    void aStoreThatANewerReleaseMigratedIsRefused(@TempDir Path home) {
        StoreLocation store = StoreLocation.under(home);
        Flyway flyway = Flyway.configure()
                .dataSource(store.getJdbcUrl(), store.getUsername(), store.getPassword())
                .load();
        StoreConfiguration.migrate(flyway);
        JdbcClient.create(flyway.getConfiguration().getDataSource()).sql("""
                        insert into flyway_schema_history
                            (installed_rank, version, description, type, script, installed_by, execution_time, success)
                        values (999, '999', 'later', 'SQL', 'V999__later.sql', 'coldvac', 0, true)""").update();

        assertThatThrownBy(() -> StoreConfiguration.migrate(flyway))
                .hasMessageContainingAll("format version 999", "newer release");
    }
}
