package io.coldvac.engine.index.hnsw;

/**
 * A live or dead element.
 *
 * @param links for each layer from 0 up, the numbers of the elements that it links to
 */
@SuppressWarnings("ArrayRecordComponent") // Elements are never compared or changed.
record Element(Value value, long neighbourTid, int[][] links) {
    private static final int[] NO_LINKS = {};

    /** Of the objects and arrays that make up an element. */
    private static final int HEADER_BYTES = 128;

    int level() {
        return links.length - 1;
    }

    int[] linksOn(int layer) {
        return layer < links.length ? links[layer] : NO_LINKS;
    }

    boolean linksTo(int item, int layer) {
        for (int link : linksOn(layer)) {
            if (link == item) {
                return true;
            }
        }
        return false;
    }

    int bytes() {
        int bytes = HEADER_BYTES + value.bytes();
        for (int[] layer : links) {
            bytes += Integer.BYTES * layer.length;
        }
        return bytes;
    }
}
