package io.coldvac.engine.index;

import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.catalog.column.KeyOrder;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.settings.SettingValues;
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
 * @param keyColumns the columns as the tuples store them, without those under INCLUDE
 * @param keyOrders how the index sorts each of them; empty where that does not matter
 * @param compressedColumns a bit for each column, key or included, whose values a B-tree is to compress
 */
public record IndexShape(
        int fillfactor,
        boolean deduplicate,
        List<Column> keyColumns,
        List<KeyOrder> keyOrders,
        List<Column> includedColumns,
        int compressedColumns) {
    private static final int DEFAULT_FILLFACTOR = 90;
    private static final int LEAST_FILLFACTOR = 10;

    public IndexShape {
        keyColumns = List.copyOf(keyColumns);
        keyOrders = List.copyOf(keyOrders);
        includedColumns = List.copyOf(includedColumns);
    }

    /** {@code columns} are all of the index's. */
    public static IndexShape of(Index index, List<Column> columns) {
        if (index.keyColumns() < 1 || index.keyColumns() > columns.size()) {
            throw new ColdvacException(
                    ErrorCode.CORRUPT_CATALOG,
                    "pg_index and pg_attribute disagree on the columns of index " + index.qualifiedName()
                            + ". Drop the index and create it again.");
        }
        long fillfactor = SettingValues.integer(index.options().getOrDefault("fillfactor", ""))
                .orElse(DEFAULT_FILLFACTOR);
        boolean deduplicate = SettingValues.bool(index.options().getOrDefault("deduplicate_items", ""))
                .orElse(true);
        return new IndexShape(
                Math.clamp(fillfactor, LEAST_FILLFACTOR, 100),
                deduplicate,
                columns.subList(0, index.keyColumns()),
                List.of(),
                columns.subList(index.keyColumns(), columns.size()),
                0);
    }

    public IndexShape sortedBy(List<KeyOrder> orders) {
        return new IndexShape(fillfactor, deduplicate, keyColumns, orders, includedColumns, compressedColumns);
    }

    public IndexShape compressing(int columns) {
        return new IndexShape(fillfactor, deduplicate, keyColumns, keyOrders, includedColumns, columns);
    }

    public void writeTo(DataOutput out) throws IOException {
        out.writeByte(fillfactor);
        out.writeBoolean(deduplicate);
        write(out, keyColumns);
        out.writeByte(keyOrders.size());
        for (KeyOrder order : keyOrders) {
            out.writeUTF(order.name());
        }
        write(out, includedColumns);
        out.writeInt(compressedColumns);
    }

    private static void write(DataOutput out, List<Column> columns) throws IOException {
        out.writeByte(columns.size());
        for (Column column : columns) {
            out.writeShort(column.length());
            out.writeByte(column.alignment());
        }
    }

    public static IndexShape readFrom(DataInput in) throws IOException {
        int fillfactor = in.readUnsignedByte();
        boolean deduplicate = in.readBoolean();
        List<Column> columns = readColumns(in);
        List<KeyOrder> orders = new ArrayList<>();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            orders.add(KeyOrder.valueOf(in.readUTF()));
        }
        return new IndexShape(fillfactor, deduplicate, columns, orders, readColumns(in), in.readInt());
    }

    private static List<Column> readColumns(DataInput in) throws IOException {
        List<Column> columns = new ArrayList<>();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            columns.add(new Column(in.readShort(), in.readUnsignedByte(), false));
        }
        return columns;
    }
}
