package io.coldvac.engine.shrink.rewrite;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.engine.work.Workers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * The fenced cluster in which a shrink writes, and the ways in which it changes files there. A change is durable once
 * the barrier has been awaited.
 *
 * @param control one that is never cancelled
 */
public record Site(
        Storage storage,
        ClusterLayout layout,
        ControlFile controlFile,
        ScanOptions scan,
        WorkControl control,
        Barrier barrier)
        implements AutoCloseable {
    public Site(Storage storage, ClusterLayout layout, ControlFile controlFile, ScanOptions scan, WorkControl control) {
        this(storage, layout, controlFile, scan, control, new Barrier(storage, control.io()));
    }

    /** One change to a file. */
    interface Change {
        void make() throws IOException;
    }

    public Path workDirectory() {
        return layout.dataDirectory().resolve(Fence.DIRECTORY);
    }

    /** Files in the work directory take its owner and mode. */
    public Path controlPath() {
        return layout.dataDirectory().resolve(ControlFile.PATH);
    }

    PageStore reader() {
        return PageStore.readOnly(storage, controlFile, scan, control);
    }

    public NewFork.Destination destination(IntFunction<Path> segmentPath, Path like, long lsn) {
        return new NewFork.Destination(storage, controlFile, segmentPath, like, lsn, barrier::written);
    }

    public List<String> workFiles(String prefix) {
        return SmallFiles.list(storage, workDirectory()).stream()
                .filter(name -> name.startsWith(prefix))
                .toList();
    }

    boolean exists(Path file) {
        return SmallFiles.exists(storage, file);
    }

    void change(String action, Path file, Change change) {
        control.guardWrite();
        try {
            change.make();
        } catch (IOException e) {
            throw ColdvacException.io(action, file, e);
        }
    }

    public void createEmpty(Path file, Path like) {
        change("create", file, () -> storage.create(file, like).close());
    }

    void rename(Path from, Path to) {
        change("rename", from, () -> storage.rename(from, to));
    }

    void delete(Path file) {
        change("remove", file, () -> storage.delete(file));
    }

    /** Runs {@code task} for each of {@code parts}, side by side, and makes all that they did durable. */
    <T> void step(List<T> parts, int maxHelpers, Consumer<T> task) {
        Workers.run(control, maxHelpers, parts.size(), number -> task.accept(parts.get(number)));
        barrier.await();
    }

    /** Removes a fork's files, the last first, so that a kill leaves no gap among them. */
    void deleteSegments(IntFunction<Path> segmentPath) {
        int segments = 0;
        while (exists(segmentPath.apply(segments))) {
            segments++;
        }
        while (segments > 0) {
            delete(segmentPath.apply(--segments));
        }
    }

    @Override
    public void close() {
        barrier.close();
    }
}
