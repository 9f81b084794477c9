package io.coldvac.service.job.warmup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A failure is silent in the service, so a JDK that stops taking them has to be noticed here. */
@Isolated
class CompilerDirectivesTest {
    private static final String WAITING = "BackgroundCompilation:false";

    @BeforeAll
    static void install() {
        CompilerDirectives.installOnce();
    }

    @Test
    void theJvmTakesThem() {
        await().atMost(Duration.ofMinutes(1)).until(() -> installed().contains("io/coldvac/engine/heap/"));
    }

    @Test
    void threadsWaitForTheCompilerOnlyDuringTheWorkEvenIfThatFails() {
        assertThatIllegalStateException()
                .isThrownBy(() -> CompilerDirectives.compileAllThatIsDue(() -> {
                    throw new IllegalStateException(installed());
                }))
                .withMessageContaining(WAITING);

        assertThat(installed()).doesNotContain(WAITING).contains("io/coldvac/engine/heap/");
    }

    private static String installed() {
        return CompilerDirectives.command("compilerDirectivesPrint");
    }
}
