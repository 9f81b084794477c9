package io.coldvac.engine.fence;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * The file that says whose work directory this is and what the control file held before.
 *
 * <pre>0 magic | 8 format version | 12 flags | 16 token | 24 control file sector | 536 CRC-32C</pre>
 *
 * @param token tells one job's fence from the next one's on the same control file
 */
record FenceRecord(ControlFile saved, boolean usesWal, long token) {
    static final String NAME = "fence";

    /** Version 1 has the same record, but its readers would lift the fence over an intent that they do not know. */
    static final int VERSION = 2;

    static final int BYTES = 540;

    private static final byte[] MAGIC = "coldvac\n".getBytes(StandardCharsets.US_ASCII);
    private static final int VERSION_AT = 8;
    private static final int FLAGS_AT = 12;
    private static final int TOKEN_AT = 16;
    private static final int CONTROL_AT = 24;
    private static final int CRC_AT = BYTES - Integer.BYTES;
    private static final int USES_WAL = 1;

    byte[] encode() {
        ByteBuffer bytes = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put(MAGIC).putInt(VERSION).putInt(usesWal ? USES_WAL : 0).putLong(token);
        return bytes.put(saved.toSector()).putInt(crc(bytes.array())).array();
    }

    /** Empty if the record is torn or damaged. Throws if a later release wrote it. */
    static Optional<FenceRecord> decode(byte[] file, Path path) {
        if (file.length < FLAGS_AT || !Arrays.equals(file, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            return Optional.empty();
        }
        ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        int version = bytes.getInt(VERSION_AT);
        if (Integer.compareUnsigned(version, VERSION) > 0) {
            String message = path + " has format version " + Integer.toUnsignedString(version)
                    + ", and this coldvac reads up to version " + VERSION
                    + ". Recover the cluster with the release that was working on it, or a later one.";
            throw new ColdvacException(ErrorCode.UNSUPPORTED_FORMAT, message, null, null, path.toString(), null);
        }
        if (file.length != BYTES || bytes.getInt(CRC_AT) != crc(file)) {
            return Optional.empty();
        }
        return Optional.of(new FenceRecord(
                ControlFile.parse(Arrays.copyOfRange(file, CONTROL_AT, CRC_AT)),
                (bytes.getInt(FLAGS_AT) & USES_WAL) != 0,
                bytes.getLong(TOKEN_AT)));
    }

    private static int crc(byte[] record) {
        CRC32C crc = new CRC32C();
        crc.update(record, 0, CRC_AT);
        return (int) crc.getValue();
    }
}
