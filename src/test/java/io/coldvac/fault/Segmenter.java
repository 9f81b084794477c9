package io.coldvac.fault;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Page;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Rewrites a cluster as a server built with tiny segments would have stored it, so that small tables span files. */
final class Segmenter {
    /** No divisor of a scan's run, so that reads and writes cross the boundaries. */
    private static final int SEGMENT_BLOCKS = 10;

    private static final int SEGMENT_BYTES = SEGMENT_BLOCKS * Page.BYTES;
    private static final int SEGMENT_BLOCKS_FIELD = 220;

    private Segmenter() {}

    /** Splits {@code files}, and changes the segment size in the control file. */
    static SimulatedStorage split(SimulatedStorage storage, List<String> files) {
        for (String file : files) {
            byte[] bytes = storage.bytes(file);
            for (int from = 0; bytes.length > SEGMENT_BYTES && from < bytes.length; from += SEGMENT_BYTES) {
                String segment = from == 0 ? file : file + "." + from / SEGMENT_BYTES;
                storage.put(segment, Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + SEGMENT_BYTES)));
            }
        }
        byte[] control = storage.bytes(ControlFile.PATH);
        int crcAt = Seals.controlCrc(ControlFile.parse(control).version().major());
        ByteBuffer.wrap(control).order(ByteOrder.LITTLE_ENDIAN).putInt(SEGMENT_BLOCKS_FIELD, SEGMENT_BLOCKS);
        storage.put(ControlFile.PATH, Seals.prefix(control, crcAt));
        return storage;
    }
}
