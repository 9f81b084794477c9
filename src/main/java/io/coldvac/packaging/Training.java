package io.coldvac.packaging;

import static java.util.Objects.requireNonNull;

import io.coldvac.Main;
import io.coldvac.cli.Cli;
import io.coldvac.engine.archive.Assembly;
import io.coldvac.engine.kernel.PageKernels;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Two steps of the launcher's {@code lib/train}: it unpacks the sample, or runs the commands for their cache. */
public final class Training {
    private static final String SAMPLE = "/sample/shop.tar.zst";

    private Training() {}

    public static void main(String[] args) throws IOException {
        Path cluster = Path.of(args[1]);
        if (args[0].equals("unpack")) {
            unpack(cluster);
        } else {
            System.setProperty(PageKernels.SCALAR, "true");
            run("vacuum", cluster.toString());
            run("vacuum", "--freeze", "--json", cluster.toString());
            // Through the entry point, so that its classes are recorded too. It ends the process.
            Main.main(new String[] {"vacuum", "--full", "--wal", "none", cluster.toString()});
        }
    }

    private static void unpack(Path cluster) throws IOException {
        try (InputStream archive = requireNonNull(Training.class.getResourceAsStream(SAMPLE))) {
            Assembly.ofTrusted(SAMPLE, archive, Files.createDirectory(cluster.resolveSibling("scratch")), cluster);
        }
    }

    private static void run(String... command) {
        int exitCode = Cli.run(command);
        if (exitCode != 0) {
            System.exit(exitCode);
        }
    }
}
