package io.coldvac.engine.fence;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Path;

/**
 * Names coldvac in the log of a server that has got past {@code postmaster.pid}. Nothing in the control file is ever
 * printed as text. But just before the server refuses that file, it logs the name of each stranger in its directory of
 * temporary files, and leaves the file alone. Backups skip that directory. The notice stops nobody, so it is not synced.
 */
final class FenceNotice {
    private static final String NAME = "coldvac has closed this cluster; if it died, run coldvac recover";

    private final Storage storage;
    private final FenceFiles files;
    private final Path base;
    private final Path directory;
    private final Path notice;

    /** Exists if the directory was made for the notice, and so has to go with it. */
    private final Path receipt;

    FenceNotice(Storage storage, FenceFiles files) {
        this.storage = storage;
        this.files = files;
        this.base = files.dataDirectory().resolve("base");
        this.directory = base.resolve("pgsql_tmp");
        this.notice = directory.resolve(NAME);
        this.receipt = files.workDirectory().resolve("made-pgsql_tmp");
    }

    boolean isPosted() {
        try {
            return hasDirectory() && storage.status(notice).isPresent();
        } catch (AccessDeniedException e) {
            return false;
        } catch (IOException e) {
            throw ColdvacException.io("examine", notice, e);
        }
    }

    void post() {
        Path like = files.dataDirectory().resolve(ControlFile.PATH);
        try {
            if (files.is(FileStatus.Type.DIRECTORY, base)
                    && storage.status(directory).isEmpty()) {
                storage.create(receipt, like).close();
                storage.createDirectory(directory);
            }
            if (hasDirectory()) {
                storage.create(notice, like).close();
            }
        } catch (AccessDeniedException e) {
            // A server does without this directory until a sort spills, and the fence holds without its notice.
            System.getLogger(FenceNotice.class.getName()).log(System.Logger.Level.DEBUG, "No notice", e);
        } catch (IOException e) {
            throw ColdvacException.io("create", notice, e);
        }
    }

    void remove() {
        try {
            if (isPosted()) {
                storage.delete(notice);
            }
            if (files.hasWorkDirectory() && files.is(FileStatus.Type.FILE, receipt) && hasDirectory()) {
                storage.delete(directory);
            }
        } catch (DirectoryNotEmptyException e) {
            // A server has run since and has made the directory its own.
        } catch (IOException e) {
            throw ColdvacException.io("remove", notice, e);
        }
    }

    /** A link may lead to the directory of another cluster. */
    private boolean hasDirectory() {
        return files.is(FileStatus.Type.DIRECTORY, base) && files.is(FileStatus.Type.DIRECTORY, directory);
    }
}
