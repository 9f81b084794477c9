package io.coldvac.engine.index;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * All that a rewrite needs from the catalogs, so that recovery can repeat it without them.
 *
 * @param fillfactor the percentage to which a B-tree's leaves are filled
 * @param deduplicate a B-tree's {@code deduplicate_items}
 * @param keyColumns the columns of a B-tree as its tuples store them, without those under INCLUDE
 */
public record IndexShape(int fillfactor, boolean deduplicate, List<Column> keyColumns) {
    /**
     * One column of an index tuple.
     *
     * @param length attlen: the bytes, or -1 for a varlena and -2 for a C string
     * @param alignment attalign in bytes
     */
    public record Column(int length, int alignment) {}

    public IndexShape {
        keyColumns = List.copyOf(keyColumns);
    }

    public void writeTo(DataOutput out) throws IOException {
        out.writeByte(fillfactor);
        out.writeBoolean(deduplicate);
        out.writeByte(keyColumns.size());
        for (Column column : keyColumns) {
            out.writeShort(column.length());
            out.writeByte(column.alignment());
        }
    }

    public static IndexShape readFrom(DataInput in) throws IOException {
        int fillfactor = in.readUnsignedByte();
        boolean deduplicate = in.readBoolean();
        List<Column> columns = new ArrayList<>();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            columns.add(new Column(in.readShort(), in.readUnsignedByte()));
        }
        return new IndexShape(fillfactor, deduplicate, columns);
    }
}
