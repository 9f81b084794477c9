package io.coldvac.engine.slice;

import io.coldvac.engine.archive.TreeSync;
import io.coldvac.engine.archive.TreeWriter;
import io.coldvac.engine.archive.Trees;
import io.coldvac.engine.io.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;

/** Writes a slice as plain files, which belong to whoever runs coldvac and to nobody else. */
final class DirectoryWriter implements TreeWriter {
    private final TreeSync sync;
    private final Path top;
    private final byte[] buffer = new byte[256 << 10];

    DirectoryWriter(Storage storage, Path top) throws IOException {
        this.sync = new TreeSync(storage, Trees.createPrivate(top));
        this.top = top;
    }

    @Override
    public void addDirectory(String name, Path like) throws IOException {
        Trees.createPrivate(top.resolve(name));
    }

    @Override
    public void addFile(String name, long bytes, InputStream content, Path like) throws IOException {
        try (OutputStream out = Trees.newPrivateFile(top.resolve(name))) {
            IOUtils.copyLarge(content, out, buffer);
        }
    }

    @Override
    public void finish() throws IOException {
        sync.sync(top);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(sync);
    }
}
