package io.coldvac.engine.format;

import java.util.Arrays;

/**
 * Compresses up to a page in PostgreSQL's own format, which no library offers. A control byte tells, for each of the
 * next eight items, a literal byte from a reference to earlier ones. One instance serves one thread.
 *
 * <pre>reference: 4 high bits of the distance, length - 3 | 8 low bits of the distance | if that is 15: length - 18</pre>
 */
public final class Pglz {
    private static final int MAX_DISTANCE = 4095;
    private static final int MIN_MATCH = 3;
    private static final int LONG_MATCH = 18;
    private static final int MAX_MATCH = LONG_MATCH + 255;
    private static final int HASH_BITS = 12;
    private static final int SHORTEST_VALUE = 32;
    private static final int VALUE_HEADER_BYTES = 8;

    /** Rows are alike, so the best match is nearly always among the latest few. */
    private static final int CANDIDATES = 6;

    /** By the hash of three bytes, the last position that had it; -1 for none. */
    private final short[] latest = new short[1 << HASH_BITS];

    /** By position, the one before with the same hash. */
    private final short[] earlier = new short[Page.BYTES];

    private int matchDistance;

    /** Returns the bytes put in {@code target}, which at worst are an eighth more than {@code length}. */
    public int compress(byte[] source, int length, byte[] target) {
        link(source, length);
        int out = 0;
        int control = 0;
        for (int at = 0, item = 0; at < length; item = item + 1 & 7) {
            if (item == 0) {
                control = out++;
                target[control] = 0;
            }
            int match = at + MIN_MATCH <= length ? longestMatch(source, at, Math.min(MAX_MATCH, length - at)) : 0;
            if (match < MIN_MATCH) {
                target[out++] = source[at++];
                continue;
            }
            target[control] = (byte) (target[control] | 1 << item);
            target[out++] = (byte) ((matchDistance >>> 8) << 4 | (Math.min(match, LONG_MATCH) - MIN_MATCH));
            target[out++] = (byte) matchDistance;
            if (match >= LONG_MATCH) {
                target[out++] = (byte) (match - LONG_MATCH);
            }
            at += match;
        }
        return out;
    }

    /**
     * About the length of a compressed value with this content, header included. Returns 0 where the server would
     * leave it as it is: if it is short, or shrinks by less than a quarter.
     */
    public int valueBytes(byte[] content) {
        if (content.length < SHORTEST_VALUE) {
            return 0;
        }
        int sample = Math.min(content.length, Page.BYTES);
        long bytes = (long) compress(content, sample, new byte[2 * sample]) * content.length / sample;
        return 4 * bytes < 3L * content.length ? (int) bytes + VALUE_HEADER_BYTES : 0;
    }

    private void link(byte[] source, int length) {
        Arrays.fill(latest, (short) -1);
        int window = 0;
        for (int end = 0; end < length; end++) {
            window = (window | (source[end] & 0xFF)) << 8;
            int at = end + 1 - MIN_MATCH;
            if (at >= 0) {
                int hash = ((window >>> 8) * 0x9E3779B1) >>> (Integer.SIZE - HASH_BITS);
                earlier[at] = latest[hash];
                latest[hash] = (short) at;
            }
        }
    }

    /** Also sets {@link #matchDistance}. */
    private int longestMatch(byte[] source, int at, int most) {
        int best = 0;
        int from = earlier[at];
        for (int tried = 0; tried < CANDIDATES && best < most && from >= 0 && at - from <= MAX_DISTANCE; tried++) {
            if (source[from + best] == source[at + best]) {
                int match = 0;
                while (match < most && source[from + match] == source[at + match]) {
                    match++;
                }
                if (match > best) {
                    best = match;
                    matchDistance = at - from;
                }
            }
            from = earlier[from];
        }
        return best;
    }
}
