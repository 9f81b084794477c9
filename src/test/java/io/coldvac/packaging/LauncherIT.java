package io.coldvac.packaging;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.coldvac.testing.Command;
import io.coldvac.testing.Scratch;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A copy of target/coldvac, at a path with spaces and behind a symbolic link. */
class LauncherIT {
    @AutoClose
    private final Scratch scratch = Scratch.create();

    private final Path home = scratch.resolve("a moved copy");
    private Installed coldvac;

    @BeforeEach
    void copy() throws IOException {
        Command.of("cp", "-Rp", Path.of("target/coldvac").toAbsolutePath(), home)
                .output();
        Path link = Files.createSymbolicLink(scratch.resolve("link"), Path.of("a moved copy/bin/coldvac"));
        coldvac = new Installed(link, scratch);
    }

    @Test
    void aCommandUsesTheCacheAndLoadsNoSpring() throws IOException {
        List<String> classes = coldvac.vacuumSample("");

        Installed.assertCacheIsUsed(classes);
        assertThat(classes).noneMatch(line -> line.contains("org.springframework"));
    }

    @Test
    void aCacheThatDoesNotFitIsSkippedInSilence() throws IOException {
        assertThat(coldvac.vacuumSample("-XX:+UseZGC"))
                .anyMatch(line -> line.contains(" picocli.CommandLine source: file:"));

        Files.writeString(home.resolve("lib/command.aot"), "not a cache");
        Command.Result help = coldvac.command("", "--help").run();
        assertThat(help.err()).isEmpty();
        assertThat(help.out()).startsWith("Usage: coldvac").contains("bench");
    }

    @Test
    void onlyALargeClusterGetsTheOptimisingCompiler() throws IOException {
        assertThat(compilerAfter("")).isEqualTo("1");
        assertThat(compilerAfter("-Dlauncher.large=1000000")).isEqualTo("4");
    }

    @Test
    void theCommandsHaveEveryLibraryThatTheyName() throws IOException {
        URL[] classPath = {home.resolve("lib/command.jar").toUri().toURL()};
        try (URLClassLoader commands = new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader())) {
            assertThat(new ClassFileImporter()
                                    .importJar(new JarFile(
                                            home.resolve("lib/coldvac.jar").toFile()))
                                    .stream()
                                    .filter(resideInAnyPackage("io.coldvac.cli..", "io.coldvac.engine.."))
                                    .flatMap(user -> user.getDirectDependenciesFromSelf().stream())
                                    .map(use -> use.getTargetClass().getBaseComponentType())
                                    .filter(used -> !used.isPrimitive())
                                    .map(used -> used.getName().replace('.', '/') + ".class")
                                    .distinct()
                                    .filter(file -> commands.getResource(file) == null))
                    .as("classes whose jars scripts/make-launcher must add to COMMAND_LIBRARIES")
                    .isEmpty();
        }
    }

    @Test
    void theServiceRuns() throws IOException {
        coldvac.assertServes();
    }

    @Test
    void theJarStartsInAClassThatJava17CanLoad() throws IOException {
        try (JarFile jar = new JarFile("target/coldvac.jar")) {
            String start = jar.getManifest().getMainAttributes().getValue("Start-Class");
            DataInputStream header = new DataInputStream(
                    jar.getInputStream(jar.getEntry("BOOT-INF/classes/" + start.replace('.', '/') + ".class")));
            header.skipNBytes(6);

            assertThat(header.readUnsignedShort()).isEqualTo(ClassFile.JAVA_17_VERSION);
        }
    }

    /** The highest tier of the last JVM that the command started. */
    private String compilerAfter(String javaOptions) throws IOException {
        Path cluster = Files.createDirectories(scratch.resolve("cluster/base/5"))
                .getParent()
                .getParent();
        Files.write(cluster.resolve("base/5/1259"), new byte[2_000_000]);
        return coldvac.command("-XX:+PrintFlagsFinal " + javaOptions, "verify", cluster)
                .run()
                .out()
                .lines()
                .filter(line -> line.contains(" TieredStopAtLevel "))
                .toList()
                .getLast()
                .replaceFirst(".*= (\\d).*", "$1");
    }
}
