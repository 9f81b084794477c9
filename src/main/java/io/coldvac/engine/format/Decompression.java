package io.coldvac.engine.format;

import java.util.zip.DataFormatException;

/**
 * PostgreSQL's two ways to compress a value inside a tuple, or a page in WAL. Both alternate literal bytes with references to earlier
 * output, and both are a few lines to undo.
 */
public final class Decompression {
    /** No catalog value or index key comes near this, and a damaged length must not be allocated. */
    private static final int MAX_RAW_BYTES = 4 << 20;

    private final byte[] input;
    private final byte[] output;
    private int read;
    private int written;

    private Decompression(byte[] input, int rawBytes) {
        this.input = input;
        this.output = new byte[rawBytes];
    }

    /** The length of the content of a compressed varlena, from the word after its header. */
    public static int rawBytes(int info) {
        return info & 0x3FFFFFFF;
    }

    /** The content of a compressed varlena. {@code info} is the word after its header, with the method and the length. */
    public static byte[] value(int info, byte[] compressed) {
        int rawBytes = rawBytes(info);
        int method = info >>> 30;
        try {
            if (rawBytes > MAX_RAW_BYTES || method > 1) {
                throw new DataFormatException("its header is impossible");
            }
            return method == 0 ? pglz(compressed, rawBytes) : lz4(compressed, rawBytes);
        } catch (DataFormatException e) {
            throw new CorruptPageException("a compressed value is damaged: " + e.getMessage());
        }
    }

    public static byte[] pglz(byte[] input, int rawBytes) throws DataFormatException {
        Decompression state = new Decompression(input, rawBytes);
        while (state.written < rawBytes) {
            int control = state.next();
            for (int bit = 0; bit < 8 && state.written < rawBytes; bit++) {
                if ((control >> bit & 1) == 0) {
                    state.literals(1);
                } else {
                    int tag = state.next();
                    int distance = (tag & 0xF0) << 4 | state.next();
                    int length = (tag & 0x0F) + 3;
                    state.repeat(distance, length == 18 ? length + state.next() : length);
                }
            }
        }
        return state.output;
    }

    public static byte[] lz4(byte[] input, int rawBytes) throws DataFormatException {
        Decompression state = new Decompression(input, rawBytes);
        while (state.written < rawBytes) {
            int token = state.next();
            state.literals(state.lz4Length(token >> 4));
            if (state.written < rawBytes) {
                int low = state.next();
                int distance = state.next() << 8 | low;
                state.repeat(distance, state.lz4Length(token & 0x0F) + 4);
            }
        }
        return state.output;
    }

    private int lz4Length(int nibble) throws DataFormatException {
        int length = nibble;
        int more = nibble == 15 ? 255 : 0;
        while (more == 255) {
            more = next();
            length += more;
        }
        return length;
    }

    private int next() throws DataFormatException {
        if (read == input.length) {
            throw new DataFormatException("it ends early");
        }
        return Byte.toUnsignedInt(input[read++]);
    }

    private void literals(int length) throws DataFormatException {
        if (length > input.length - read || length > output.length - written) {
            throw new DataFormatException("a literal runs past its end");
        }
        System.arraycopy(input, read, output, written, length);
        read += length;
        written += length;
    }

    private void repeat(int distance, int length) throws DataFormatException {
        if (distance == 0 || distance > written || length > output.length - written) {
            throw new DataFormatException("a reference points outside it");
        }
        // Byte by byte, since the source may overlap what is being written.
        for (int end = written + length; written < end; written++) {
            output[written] = output[written - distance];
        }
    }
}
