package io.coldvac.packaging;

import static java.util.Objects.requireNonNull;

import io.coldvac.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Writes the man page and the completions into the {@code share} directory {@code args[0]}, from the commands' model. */
public final class SharedFiles {
    private SharedFiles() {}

    public static void main(String[] args) throws IOException {
        Path share = Path.of(args[0]);
        CommandLine model = Cli.model();
        write(share.resolve("man/man1/coldvac.1"), ManPage.render(model.getCommandSpec()));
        write(share.resolve("bash-completion/completions/coldvac"), AutoComplete.bash("coldvac", model));
        write(share.resolve("zsh/vendor-completions/_coldvac"), ZshCompletion.render(model.getCommandSpec()));
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.writeString(file, text);
    }
}
