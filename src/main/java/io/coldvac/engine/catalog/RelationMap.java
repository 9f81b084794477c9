package io.coldvac.engine.catalog;

import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** A pg_filenode.map. It holds the file numbers of the catalogs that must be found before pg_class can be read. */
final class RelationMap {
    static final String FILE = "pg_filenode.map";
    private static final int MAGIC = 0x592717;

    private final String file;
    private final Map<Integer, Integer> fileNumbers = new HashMap<>();

    RelationMap(Storage storage, ClusterLayout layout, PgVersion version, int tablespace, int database) {
        String relation = new RelFileLocator(tablespace, database, 0).relativePath(version);
        file = relation.substring(0, relation.lastIndexOf('/') + 1) + FILE;
        int capacity = version.has(Feature.LONGER_RELATION_MAP) ? 64 : 62;
        int crcAt = 8 + 8 * capacity;
        ByteBuffer bytes =
                SmallFiles.bytes(storage, layout.directory(tablespace, database).resolve(FILE), crcAt + 4);
        if (bytes.limit() < crcAt + 4
                || bytes.getInt(0) != MAGIC
                || Integer.compareUnsigned(bytes.getInt(4), capacity) > 0
                || bytes.getInt(crcAt) != SmallFiles.crc(bytes, 0, crcAt)) {
            throw SmallFiles.damaged(ErrorCode.CORRUPT_FILE, file, "is damaged");
        }
        for (int entry = 0; entry < bytes.getInt(4); entry++) {
            fileNumbers.put(bytes.getInt(8 + 8 * entry), bytes.getInt(12 + 8 * entry));
        }
    }

    boolean has(int oid) {
        return fileNumbers.containsKey(oid);
    }

    int fileNumber(int oid) {
        Integer number = fileNumbers.get(oid);
        if (number == null) {
            throw SmallFiles.damaged(
                    ErrorCode.CORRUPT_CATALOG, file, "has no entry for relation " + Integer.toUnsignedString(oid));
        }
        return number;
    }
}
