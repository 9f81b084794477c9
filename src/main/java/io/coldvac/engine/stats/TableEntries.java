package io.coldvac.engine.stats;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables' entries, wherever a version keeps them. Database 0 has the shared catalogs. */
interface TableEntries {
    @Nullable
    ByteBuffer find(int database, int table);

    /** A new entry, with every counter at 0. */
    ByteBuffer add(int database, int table);

    /** The files that hold the entries asked for, and any other that has changed. */
    List<StatsFile> files();
}
