package io.coldvac.engine.catalog.row;

import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.name.NameEncoding;
import java.lang.foreign.ValueLayout;

/** A movable view of one catalog row. Positions count from its first column, and each is checked against its end. */
public final class CatalogRow {
    private static final int NAME_BYTES = 64;

    private final Page page;
    private int block;
    private int header;
    private int start;
    private int length;

    CatalogRow(Page page) {
        this.page = page;
    }

    void moveTo(int newBlock, int tupleStart, int tupleLength) {
        int dataOffset = HeapTuple.dataOffset(page, tupleStart);
        if (dataOffset < HeapTuple.HEADER_BYTES || dataOffset > tupleLength || dataOffset % 8 != 0) {
            throw new CorruptPageException("a row has an impossible header length (" + dataOffset + ")");
        }
        block = newBlock;
        header = tupleStart;
        start = tupleStart + dataOffset;
        length = tupleLength - dataOffset;
    }

    public int block() {
        return block;
    }

    /** Where the first column lies in the page. */
    public int start() {
        return start;
    }

    public int u8(int at) {
        return page.u8(checked(at, 1));
    }

    public boolean bool(int at) {
        int value = u8(at);
        if (value > 1) {
            throw new CorruptPageException("a row holds " + value + " where true or false belongs");
        }
        return value == 1;
    }

    public int i32(int at) {
        return page.i32(checked(at, Integer.BYTES));
    }

    byte[] bytes(int at, int count) {
        return page.bytes().asSlice(checked(at, count), count).toArray(ValueLayout.JAVA_BYTE);
    }

    public String name(int at, NameEncoding encoding) {
        int first = checked(at, NAME_BYTES);
        int count = 0;
        while (count < NAME_BYTES && page.u8(first + count) != 0) {
            count++;
        }
        return encoding.decode(bytes(at, count));
    }

    public int columns() {
        return HeapTuple.infomask2(page, header) & HeapTuple.ATTRIBUTE_COUNT;
    }

    /** Columns count from 1. */
    public boolean isNull(int column) {
        if (column > columns()) {
            return true;
        }
        if ((HeapTuple.infomask(page, header) & HeapTuple.HAS_NULL) == 0) {
            return false;
        }
        int at = header + HeapTuple.HEADER_BYTES + (column - 1) / 8;
        if (at >= start) {
            throw new CorruptPageException("a row's null bitmap is too short");
        }
        return ((page.u8(at) >> ((column - 1) % 8)) & 1) == 0;
    }

    private int checked(int at, int count) {
        if (at < 0 || count < 0 || count > length - at) {
            throw new CorruptPageException("a row of " + length + " bytes is too short for its columns");
        }
        return start + at;
    }
}
