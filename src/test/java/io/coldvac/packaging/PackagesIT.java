package io.coldvac.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.testing.Command;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.Tools;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The tarball and the .deb. It runs in the profile that builds them. */
class PackagesIT {
    @AutoClose
    private final Scratch root = Scratch.create();

    @Test
    void theTarballRunsOnItsOwnRuntime() throws IOException {
        Command.of("tar", "-xf", built("*.tar.gz"), "--strip-components=1", "-C", root.path())
                .output();

        assertVacuumsOn(root.resolve("runtime"), new Installed(root.resolve("bin/coldvac"), root));
        assertThat(root.resolve("lib/systemd/system/coldvac.service")).isRegularFile();
        assertDocumented(root.resolve("share"));
    }

    @Test
    void theDebRunsTheCommandAndTheServiceOfItsUnit() throws IOException {
        Command.of(Tools.program("dpkg-deb"), "--extract", built("*.deb"), root.path())
                .output();
        Installed coldvac = new Installed(root.resolve("usr/bin/coldvac"), root);

        assertVacuumsOn(root.resolve("usr/lib/coldvac/runtime"), coldvac);
        assertThat(root.resolve("usr/lib/systemd/system/coldvac.service"))
                .content()
                .contains("ExecStart=/usr/bin/coldvac serve");
        coldvac.assertServes();
        assertDocumented(root.resolve("usr/share"));
    }

    private static void assertVacuumsOn(Path runtime, Installed coldvac) throws IOException {
        assertThat(coldvac.command("-XshowSettings:properties", "--version")
                        .run()
                        .err())
                .contains("java.home = " + runtime.toRealPath());
        Installed.assertCacheIsUsed(coldvac.vacuumSample(""));
    }

    private static void assertDocumented(Path share) {
        Command.Result man = Command.of(Tools.program("man"), "--warnings", "-M", share.resolve("man"), "coldvac")
                .run();
        assertThat(man.err()).isEmpty();
        assertThat(man.out()).contains("coldvac vacuum", "--maintenance-work-mem VALUE", "EXIT STATUS");

        assertThat(Command.of("bash", "-c", """
                        . "$0"
                        COMP_WORDS=(coldvac vacuum --dry) COMP_CWORD=2 COMP_LINE='coldvac vacuum --dry'
                        _complete_coldvac
                        echo "${COMPREPLY[@]}"
                        """, share.resolve("bash-completion/completions/coldvac"))
                        .output())
                .isEqualTo("--dry-run");

        // zsh completes only on a terminal.
        assertThat(Command.of(
                                Tools.program("zsh"),
                                "-fc",
                                """
                        zmodload zsh/zpty
                        zpty shell "$0" -fi
                        zpty -w shell "fpath+=($1); autoload compinit; compinit -uD; coldvac() { print GOT \\$2 END }"
                        zpty -w shell $'coldvac vac\\t--dry\\t'
                        zpty -r shell output '*GOT -*END*'
                        print -r -- $output
                        """,
                                Tools.program("zsh"),
                                share.resolve("zsh/vendor-completions"))
                        .timeout(Duration.ofSeconds(30))
                        .output())
                .contains("GOT --dry-run END");
    }

    private static Path built(String pattern) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of("target/packages"), pattern)) {
            return files.iterator().next().toAbsolutePath();
        }
    }
}
