package io.coldvac.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.cli.output.Terminal;
import io.coldvac.service.web.job.Bloat;
import io.coldvac.testing.TestCluster;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EarlyWarningTest {
    @Test
    void theWarningForFollowersComesOnceAndBeforeTheSummary() {
        try (TestCluster cluster = Bloat.copy().configure("wal_keep_size = 1GB")) {
            StringWriter screen = new StringWriter();
            PrintWriter both = new PrintWriter(screen);
            String[] args = {"vacuum", cluster.dataDirectory().toString(), "-d", "postgres", "-t", "t0", "--wal=none"};

            assertThat(Cli.run(args, new Terminal(both, both, Map.of(), false))).isZero();

            assertThat(screen.toString())
                    .startsWith("coldvac: warning: No WAL is written")
                    .containsOnlyOnce("will stop at this job")
                    .contains("public.t0");
        }
    }
}
