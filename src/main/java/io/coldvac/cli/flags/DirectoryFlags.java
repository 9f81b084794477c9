package io.coldvac.cli.flags;

import io.coldvac.cli.output.Terminal;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.layout.ClusterLocation;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Where the cluster is. */
public final class DirectoryFlags {
    @Parameters(
            arity = "0..1",
            paramLabel = "DATA_DIR",
            description = "The data directory of a stopped cluster. Default: PGDATA.")
    private @Nullable Path parameter;

    @Option(
            names = {"-D", "--pgdata"},
            paramLabel = "DATA_DIR",
            description = "The same as DATA_DIR.")
    private @Nullable Path pgdata;

    @Option(
            names = "--allow-links-into",
            paramLabel = "DIR",
            description = "Vouch that the links which lead into DIR are this cluster's own. In a copied directory they"
                    + " still point at the original; where that shows, they are refused all the same.")
    private List<Path> roots = new ArrayList<>();

    @Option(
            names = {"-T", "--tablespace-mapping", "--link"},
            paramLabel = "LINK=DIR",
            description = "Where a link's files really are. LINK is its target, a tablespace's OID, or pg_wal.")
    private Map<String, Path> links = new LinkedHashMap<>();

    /** False if it comes from PGDATA. */
    public boolean isNamed() {
        return parameter != null || pgdata != null;
    }

    public ClusterLocation locate(Terminal terminal) {
        if (parameter != null && pgdata != null && !real(parameter).equals(real(pgdata))) {
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST,
                    "Two data directories are given, " + pgdata + " and " + parameter
                            + ". Keep one; a database is named with -d.");
        }
        Path directory = real(Optional.ofNullable(parameter)
                .or(() -> Optional.ofNullable(pgdata))
                .or(() -> terminal.variable("PGDATA").map(Path::of))
                .orElseThrow(() -> new ColdvacException(
                        ErrorCode.INVALID_REQUEST, "No data directory is given. Name one, or set PGDATA.")));
        Map<String, Path> mapped = new HashMap<>();
        links.forEach((link, place) -> mapped.put(link, real(place)));
        return new ClusterLocation(
                directory,
                Stream.concat(Stream.of(directory), roots.stream().map(DirectoryFlags::real))
                        .toList(),
                mapped);
    }

    private static Path real(Path path) {
        // An empty argument is a shell variable that was not set, and must not mean the working directory.
        if (path.toString().isEmpty()) {
            throw new ColdvacException(ErrorCode.INVALID_REQUEST, "A directory's name is empty. Is a variable unset?");
        }
        try {
            return path.toRealPath();
        } catch (NoSuchFileException e) {
            throw new ColdvacException(ErrorCode.NOT_FOUND, path + " does not exist. Check the path.", e);
        } catch (IOException e) {
            throw ColdvacException.io("open", path, e);
        }
    }
}
