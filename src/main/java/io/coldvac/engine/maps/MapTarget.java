package io.coldvac.engine.maps;

/** Where the pages of a visibility map or a free space map go. */
public interface MapTarget {
    /** Fills in the bytes after one page's header, which start as zeros. */
    interface Writer {
        void fill(int block, byte[] contents);
    }

    /** Gives the map at least {@code minBlocks}, and every page the writer's contents. */
    void write(int minBlocks, Writer writer);
}
