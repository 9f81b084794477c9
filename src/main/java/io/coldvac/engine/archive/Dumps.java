package io.coldvac.engine.archive;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Knows the output of pg_dump and pg_dumpall, which is what many people mean by a backup. */
public final class Dumps {
    /** The table of contents of the tar and directory formats. */
    static final String CONTENTS = "toc.dat";

    private static final String RESTORE =
            "pg_restore -h \"$PWD\" -U postgres -d postgres --no-owner --no-acl \"$DUMP\"";
    private static final String RUN_SQL = "psql -h \"$PWD\" -U postgres -d postgres -f \"$DUMP\"";

    private Dumps() {}

    /** The refusal for this file or directory, if it is a dump. */
    public static Optional<ColdvacException> recognise(Path path) {
        Path file = Files.isDirectory(path) ? path.resolve(CONTENTS) : path;
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        try (Content content = Content.open(Files.newInputStream(file))) {
            if (content.kind() == Content.Kind.TAR) {
                TarArchiveEntry first = new TarArchiveInputStream(content.stream()).getNextEntry();
                return first != null && first.getName().equals(CONTENTS) ? Optional.of(archive()) : Optional.empty();
            }
            return refusal(content.kind());
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    static Optional<ColdvacException> refusal(Content.Kind kind) {
        if (kind == Content.Kind.SQL_DUMP) {
            return Optional.of(refusal("an SQL script from pg_dump or pg_dumpall", RUN_SQL));
        }
        return kind == Content.Kind.ARCHIVE_DUMP ? Optional.of(archive()) : Optional.empty();
    }

    static ColdvacException archive() {
        return refusal("a pg_dump archive", RESTORE);
    }

    private static ColdvacException refusal(String what, String restore) {
        return new ColdvacException(ErrorCode.LOGICAL_DUMP, """
                This is %s. It holds rows and no pages, so it has no dead space to vacuum. To work on the server's \
                own files, send the output of pg_basebackup. To make a cluster of the dump all the same, decompress \
                it if you compressed it, set DUMP to its path, and run:
                  initdb -U postgres -D restored
                  pg_ctl -D restored -o "-c listen_addresses= -k $PWD" -l restored.log -w start
                  %s
                  pg_ctl -D restored -w stop
                  tar -C restored -cf restored.tar .
                Then upload restored.tar.""".formatted(what, restore));
    }
}
