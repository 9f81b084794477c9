package io.coldvac.engine.stats;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.io.Storage;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one file of PostgreSQL 15 and later.
 *
 * <pre>'S' | kind | database | object | entry      'N' | kind | name | entry</pre>
 */
final class KeyedEntries implements TableEntries {
    private static final int KEYED_TAG = 'S';
    private static final int NAMED_TAG = 'N';
    private static final int NAME_BYTES = 64;

    private final StatsLayout layout;
    private final StatsFile file;
    private final Map<Long, ByteBuffer> relations = new HashMap<>();

    KeyedEntries(Storage storage, Path directory, StatsLayout layout) {
        this.layout = layout;
        this.file = StatsFile.read(storage, directory.resolve("pgstat.stat"), layout, layout.fixed());
        while (file.hasEntry()) {
            int tag = file.takeTag();
            if (tag != KEYED_TAG && tag != NAMED_TAG) {
                throw file.unknownEntry();
            }
            ByteBuffer key = file.take(tag == KEYED_TAG ? layout.keyBytes() : Integer.BYTES + NAME_BYTES);
            int kind = key.getInt();
            ByteBuffer entry = file.takeEntry(kind);
            if (tag == KEYED_TAG && kind == StatsLayout.RELATION) {
                relations.put(key(key.getInt(), key.getInt()), entry);
            }
        }
    }

    @Override
    public @Nullable ByteBuffer find(int database, int table) {
        return relations.get(key(database, table));
    }

    @Override
    public ByteBuffer add(int database, int table) {
        file.add(KEYED_TAG, layout.keyBytes())
                .putInt(StatsLayout.RELATION)
                .putInt(database)
                .putInt(table);
        ByteBuffer entry = file.append(requireNonNull(layout.entryBytes().get(StatsLayout.RELATION)));
        relations.put(key(database, table), entry);
        return entry;
    }

    @Override
    public List<StatsFile> files() {
        return List.of(file);
    }

    private static long key(int database, int table) {
        return (long) database << Integer.SIZE | Integer.toUnsignedLong(table);
    }
}
