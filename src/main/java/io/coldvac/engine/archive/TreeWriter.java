package io.coldvac.engine.archive;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** Takes the directories and files of a tree, each directory before its content. */
public interface TreeWriter extends AutoCloseable {
    /** The top has the empty name. */
    void addDirectory(String name, Path like) throws IOException;

    /** Adds a file with this content, modelled on the file {@code like}. */
    void addFile(String name, long bytes, InputStream content, Path like) throws IOException;

    /** Says that the tree is whole. */
    void finish() throws IOException;

    @Override
    void close();
}
