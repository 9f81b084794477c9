package io.coldvac.engine.commit;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.log.Target;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.relation.Segments;
import io.coldvac.engine.relation.TableRef;
import io.coldvac.engine.work.IoCounters;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Main forks that belong to no cluster. */
final class Targets {
    private static final ControlFile CONTROL = anyControlFile();

    private Targets() {}

    static Target of(Storage storage, Path file, boolean logged) {
        RelFileLocator locator = new RelFileLocator(RelFileLocator.DEFAULT_TABLESPACE, 5, 16384);
        RelationFile relation = new RelationFile(locator, file, "public.t", logged, new TableRef(5, 16384, false));
        Segments segments = new Segments(storage, CONTROL, relation, ForkType.MAIN, true, new IoCounters());
        return new Target(relation, ForkType.MAIN, segments, 0);
    }

    private static ControlFile anyControlFile() {
        try (TestCluster cluster = TestCluster.create(Postgres.newest())) {
            return ControlFile.parse(Files.readAllBytes(cluster.dataDirectory().resolve(ControlFile.PATH)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
