package io.coldvac.helm;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.vacuum.request.VacuumOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The chart's limit, the image's share of it for the heap, and the engine's default have to fit each other. */
class MemoryLimitTest {
    @Test
    void aThirdOfTheHeapHoldsTheDefaultDeadTidStore() throws IOException {
        long limit = number("helm/coldvac/values.yaml", "limits: \\{memory: (\\d+)Gi") << 30;
        long heap = limit * number("src/main/docker/Dockerfile", "MaxRAMPercentage=(\\d+)") / 100;

        assertThat(heap / 3)
                .isGreaterThanOrEqualTo(VacuumOptions.builder().build().maintenanceWorkMemBytes());
    }

    private static long number(String file, String pattern) throws IOException {
        Matcher found = Pattern.compile(pattern).matcher(Files.readString(Path.of(file)));
        assertThat(found.find()).as("%s in %s", pattern, file).isTrue();
        return Long.parseLong(found.group(1));
    }
}
