package io.coldvac.engine.stats;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.io.Storage;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The files of PostgreSQL 14's statistics collector: one that lists the databases, and one for each of those. */
final class CollectorEntries implements TableEntries {
    private final Storage storage;
    private final Path directory;
    private final StatsLayout layout;
    private final Listing global;
    private final Map<Integer, Listing> databases = new TreeMap<>();

    /** A file's entries with one tag, by the OID that they begin with. */
    private final class Listing {
        final StatsFile file;
        final Map<Integer, ByteBuffer> entries = new HashMap<>();
        private final int tag;

        Listing(StatsFile file, int tag, int otherTag) {
            this.file = file;
            this.tag = tag;
            while (file.hasEntry()) {
                int found = file.takeTag();
                if (found != tag && found != otherTag) {
                    throw file.unknownEntry();
                }
                ByteBuffer entry = file.takeEntry(found);
                if (found == tag) {
                    entries.put(entry.getInt(0), entry);
                }
            }
        }

        ByteBuffer add(int oid) {
            ByteBuffer entry = file.add(tag, requireNonNull(layout.entryBytes().get(tag)));
            entries.put(oid, entry.putInt(0, oid));
            return entry;
        }
    }

    CollectorEntries(Storage storage, Path directory, StatsLayout layout) {
        this.storage = storage;
        this.directory = directory;
        this.layout = layout;
        StatsFile file = StatsFile.read(storage, directory.resolve("global.stat"), layout, layout.fixed());
        this.global = new Listing(file, StatsLayout.DATABASE_TAG, StatsLayout.SLOT_TAG);
    }

    @Override
    public @Nullable ByteBuffer find(int database, int table) {
        return tablesOf(database).entries.get(table);
    }

    @Override
    public ByteBuffer add(int database, int table) {
        Listing tables = tablesOf(database);
        if (!global.entries.containsKey(database)) {
            global.add(database);
        }
        return tables.add(table);
    }

    @Override
    public List<StatsFile> files() {
        List<StatsFile> files = new ArrayList<>();
        databases.values().forEach(tables -> files.add(tables.file));
        if (global.file.hasGrown()) {
            files.add(global.file);
        }
        return files;
    }

    private Listing tablesOf(int database) {
        return databases.computeIfAbsent(database, _ -> {
            Path path = directory.resolve("db_" + Integer.toUnsignedString(database) + ".stat");
            // The server reads no file of a database that is not listed, so such a file is out of date.
            StatsFile file = global.entries.containsKey(database)
                    ? StatsFile.read(storage, path, layout, List.of())
                    : StatsFile.empty(path, layout, List.of());
            return new Listing(file, StatsLayout.TABLE_TAG, StatsLayout.FUNCTION_TAG);
        });
    }
}
