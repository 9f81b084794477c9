package io.coldvac.engine.index.hnsw;

/**
 * What an element's neighbour tuple holds.
 *
 * @param tid the tuple's place in the index
 * @param layers for each layer from 0 up, the numbers of the elements that the element links to
 */
@SuppressWarnings("ArrayRecordComponent") // Links are never compared or changed.
record Links(long tid, int[][] layers) {
    private static final int[] NONE = {};

    /** Of the objects and arrays that make them up. */
    private static final int HEADER_BYTES = 80;

    static boolean contains(int[] links, int item) {
        for (int link : links) {
            if (link == item) {
                return true;
            }
        }
        return false;
    }

    int[] on(int layer) {
        return layer < layers.length ? layers[layer] : NONE;
    }

    Links with(int layer, int[] links) {
        int[][] changed = layers.clone();
        changed[layer] = links;
        return new Links(tid, changed);
    }

    int bytes() {
        int bytes = HEADER_BYTES;
        for (int[] layer : layers) {
            bytes += Integer.BYTES * layer.length;
        }
        return bytes;
    }
}
