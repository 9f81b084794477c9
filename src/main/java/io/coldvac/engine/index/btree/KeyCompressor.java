package io.coldvac.engine.index.btree;

import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Pglz;
import io.coldvac.engine.index.IndexShape;
import io.coldvac.engine.index.support.IndexTuple;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compresses the columns of an entry that the heap keeps compressed. A rebuild takes such values from the heap as they
 * are, but an insert has left them plain unless they were long.
 */
final class KeyCompressor {
    /** The server tries no shorter value, and keeps none that is not a quarter smaller. */
    private static final int LEAST_BYTES = 32;

    private static final int COMPRESSED_HEADER_BYTES = 8;
    private static final int COMPRESSED_FLAG = 2;

    private final List<Column> columns;
    private final int compressedColumns;
    private final KeyCursor cursor = new KeyCursor();
    private final Pglz pglz = new Pglz();
    private final byte[] packed = new byte[2 * Page.BYTES];
    private final ByteBuffer entry = ByteBuffer.allocate(2 * Page.BYTES).order(ByteOrder.LITTLE_ENDIAN);

    KeyCompressor(IndexShape shape) {
        this.columns = Stream.concat(shape.keyColumns().stream(), shape.includedColumns().stream())
                .toList();
        this.compressedColumns = shape.compressedColumns();
    }

    /** The key of the entry at {@code at}, under a header without a TID. Null if it would not get smaller. */
    long @Nullable [] compress(long[] words, int at) {
        cursor.start(words, at);
        entry.clear().put(cursor.bytes(0, cursor.end()));
        for (int number = 0; number < columns.size(); number++) {
            Column column = columns.get(number);
            cursor.next(column);
            if (cursor.isNull() || ((compressedColumns >>> number & 1) != 0 && putCompressed(column))) {
                continue;
            }
            pad(cursor.isShort() ? 1 : column.alignment());
            entry.put(cursor.stored());
        }
        pad(Long.BYTES);
        if (entry.position() >= BtreeLeaf.keyBytes(words[at])) {
            return null;
        }
        long[] key = new long[entry.position() / Long.BYTES];
        entry.flip().asLongBuffer().get(key);
        key[0] = IndexTuple.bareHeader(words[at], entry.limit());
        return key;
    }

    private boolean putCompressed(Column column) {
        if (column.length() != Column.VARLENA || cursor.isCompressed()) {
            return false;
        }
        byte[] value = cursor.value();
        int bytes = value.length < LEAST_BYTES ? value.length : pglz.compress(value, value.length, packed);
        if (4 * bytes >= 3 * value.length) {
            return false;
        }
        pad(column.alignment());
        // The two highest bits of the second word name the method, and 0 is pglz.
        entry.putInt((COMPRESSED_HEADER_BYTES + bytes) << 2 | COMPRESSED_FLAG)
                .putInt(value.length)
                .put(packed, 0, bytes);
        return true;
    }

    private void pad(int alignment) {
        while (entry.position() % alignment != 0) {
            entry.put((byte) 0);
        }
    }
}
