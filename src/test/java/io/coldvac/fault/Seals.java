package io.coldvac.fault;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/** Gives a mutated file good CRCs again, so that the mutation gets past them to the code behind. */
final class Seals {
    private static final int JOURNAL_HEADER_BYTES = 512;
    private static final int JOURNAL_GENERATION = 12;

    private Seals() {}

    static int controlCrc(int major) {
        return major >= 18 ? 292 : 288;
    }

    /** For a file whose CRC-32C of all that comes before stands at {@code crcAt}. */
    static byte[] prefix(byte[] file, int crcAt) {
        if (file.length >= crcAt + Integer.BYTES) {
            CRC32C crc = new CRC32C();
            crc.update(file, 0, crcAt);
            view(file).putInt(crcAt, (int) crc.getValue());
        }
        return file;
    }

    static byte[] journal(byte[] file) {
        ByteBuffer bytes = view(file);
        for (int at = JOURNAL_HEADER_BYTES; at + 8 <= file.length; ) {
            int length = bytes.getInt(at);
            if (length < 8 || length > file.length - at) {
                break;
            }
            CRC32C crc = new CRC32C();
            crc.update(file, JOURNAL_GENERATION, Long.BYTES);
            crc.update(view(new byte[Long.BYTES]).putLong(0, at));
            crc.update(file, at + 8, length - 8);
            bytes.putInt(at + 4, (int) crc.getValue());
            at += length;
        }
        return file;
    }

    static ByteBuffer view(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
