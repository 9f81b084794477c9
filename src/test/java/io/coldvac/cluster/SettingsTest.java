package io.coldvac.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.format.PgVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
    @Test
    void readsIncludesInOrderAndNothingOutside(@TempDir Path root) throws IOException {
        Path data = Files.createDirectories(root.resolve("data/conf.d")).getParent();
        Files.writeString(root.resolve("outside.conf"), "outside = on");
        Files.writeString(data.resolve("postgresql.conf"), """
                #hidden = 1
                Age 0x10   # a comment
                overridden = 1
                command = 'it''s # \\'kept\\''  # not this
                include_dir 'conf.d'
                include '../outside.conf'
                include_if_exists 'absent.conf'
                include 'postgresql.conf'
                flag=of
                """);
        Files.writeString(data.resolve("conf.d/1.conf"), "last = 1\nfactor = '0.25'");
        Files.writeString(data.resolve("conf.d/2.conf"), "last = 2");
        Files.writeString(data.resolve("conf.d/3.conf.bak"), "last = 3");
        Files.writeString(data.resolve("postgresql.auto.conf"), "overridden = '2e3'");

        Settings settings = new Settings(
                Clusters.STORAGE, ClusterLayout.resolve(Clusters.STORAGE, ClusterLocation.of(data), PgVersion.V18));

        assertThat(settings.integer("age", -1)).isEqualTo(16);
        assertThat(settings.integer("hidden", -1)).isEqualTo(-1);
        assertThat(settings.integer("overridden", -1)).isEqualTo(2000);
        assertThat(settings.integer("last", -1)).isEqualTo(2);
        assertThat(settings.real("factor", -1)).isEqualTo(0.25);
        assertThat(settings.bool("flag", true)).isFalse();
        assertThat(settings.text("command")).contains("it's # 'kept'");
        assertThat(settings.text("outside")).isEmpty();
    }
}
