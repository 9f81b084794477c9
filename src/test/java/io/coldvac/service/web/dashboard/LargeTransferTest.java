package io.coldvac.service.web.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.job.queue.ServiceProcess;
import io.coldvac.testing.Command;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An image of more than 2 GB goes up and comes down through the page, with a token, and no process holds it whole. */
@Tag("large")
class LargeTransferTest {
    private static final long BALLAST_BYTES = (2L << 30) + (100 << 20);
    private static final long MAX_PROCESS_KILOBYTES = 1 << 20;

    @AutoClose
    private final Scratch scratch = Scratch.create();

    @Test
    void passesThroughTheBrowserInBoundedMemory() throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest());
                ServiceProcess service =
                        new ServiceProcess("large", scratch.resolve("home"), "coldvac.access.operate-token=key");
                Browser browser = new Browser()) {
            Path ballast = writeBallast(cluster.dataDirectory().resolve("ballast"));
            Path archive = scratch.resolve("large.tar");
            Command.of("tar", "-C", cluster.dataDirectory(), "-cf", archive, ".")
                    .output();

            browser.open(service.start().api().uri("/"));
            browser.fill("[name=token]", "key");
            browser.click("Sign in");
            browser.click("Upload…");
            browser.fill("[name=name]", "large");
            browser.fill("[name=archive]", archive.toString());
            browser.click("Upload");
            browser.click("Download…");
            Files.delete(archive);
            browser.click("tar");
            browser.click("Download");
            Path download = browser.download("large.tar");

            Command.of("bash", "-o", "pipefail", "-c", "tar -xOf \"$0\" ballast | cmp - \"$1\"", download, ballast)
                    .output();
            assertThat(ProcessHandle.current().descendants())
                    .anyMatch(process -> process.pid() == service.pid())
                    .allSatisfy(process -> assertThat(peakKilobytes(process))
                            .as("%s", process.info().command())
                            .isLessThan(MAX_PROCESS_KILOBYTES));
        }
    }

    /** Mostly holes, with marks that show if a part is lost or moved. */
    private static Path writeBallast(Path path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            for (long position = 0; position <= BALLAST_BYTES; position += 1 << 20) {
                file.seek(position);
                file.writeLong(position);
            }
        }
        return path;
    }

    private static long peakKilobytes(ProcessHandle process) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("VmHWM:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException ended) {
            return 0;
        }
    }
}
