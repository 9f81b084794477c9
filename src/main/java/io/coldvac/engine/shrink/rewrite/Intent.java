package io.coldvac.engine.shrink.rewrite;

import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.index.IndexShape;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.relation.TableRef;
import io.coldvac.engine.shrink.plan.IndexPlan;
import io.coldvac.engine.shrink.plan.RowMap;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * All that it takes to finish one table, without its catalogs and without pg_xact.
 *
 * @param lsn what the new pages carry
 * @param stageBlocks the most pages that one step of the move keeps in the work directory
 * @param columns empty unless one is dropped
 */
public record Intent(
        RelationFile heap, long lsn, int stageBlocks, List<Column> columns, List<IndexPlan> indexes, RowMap map) {
    void writeTo(DataOutput out) throws IOException {
        out.writeInt(heap.table().oid());
        out.writeBoolean(heap.logged());
        write(out, heap);
        out.writeLong(lsn);
        out.writeInt(stageBlocks);
        out.writeInt(columns.size());
        for (Column column : columns) {
            out.writeShort(column.length());
            out.writeByte(column.alignment());
            out.writeBoolean(column.dropped());
        }
        out.writeInt(indexes.size());
        for (IndexPlan index : indexes) {
            write(out, index.file());
            out.writeUTF(index.handler());
            index.shape().writeTo(out);
        }
        map.writeTo(out);
    }

    private static void write(DataOutput out, RelationFile file) throws IOException {
        out.writeInt(file.locator().tablespace());
        out.writeInt(file.locator().database());
        out.writeInt(file.locator().relNumber());
        out.writeUTF(file.name());
    }

    /** Paths come from the layout, since the directory may have been moved or copied. */
    static Intent readFrom(DataInput in, ClusterLayout layout) throws IOException {
        int oid = in.readInt();
        boolean logged = in.readBoolean();
        RelationFile heap = readFile(in, layout, oid, logged);
        long lsn = in.readLong();
        int stageBlocks = in.readInt();
        List<Column> columns = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            columns.add(new Column(in.readShort(), in.readUnsignedByte(), in.readBoolean()));
        }
        List<IndexPlan> indexes = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            indexes.add(new IndexPlan(readFile(in, layout, oid, logged), in.readUTF(), IndexShape.readFrom(in)));
        }
        return new Intent(heap, lsn, stageBlocks, columns, indexes, RowMap.readFrom(in));
    }

    private static RelationFile readFile(DataInput in, ClusterLayout layout, int table, boolean logged)
            throws IOException {
        RelFileLocator locator = new RelFileLocator(in.readInt(), in.readInt(), in.readInt());
        return new RelationFile(
                locator, layout.path(locator), in.readUTF(), logged, new TableRef(locator.database(), table, false));
    }
}
