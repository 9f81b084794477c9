package io.coldvac;

import static org.awaitility.Awaitility.await;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

class CompilerDirectivesTest {

    /** A failure is silent in the service, so a JDK that stops taking them has to be noticed here. */
    @Test
    void theJvmTakesThem() {
        CompilerDirectives.installOnce();

        await().atMost(Duration.ofMinutes(1)).until(() -> installed().contains("io/coldvac/heap/"));
    }

    private static String installed() throws JMException {
        return (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "compilerDirectivesPrint",
                        null,
                        null);
    }
}
