package io.coldvac.image.archive;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.Deflater;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** How a download is compressed. The levels favour speed, since the client is waiting. */
public enum Compression {
    NONE(".tar", "application/x-tar"),
    GZIP(".tar.gz", "application/gzip"),
    ZSTD(".tar.zst", "application/zstd");

    private final String ending;
    private final String mediaType;

    Compression(String ending, String mediaType) {
        this.ending = ending;
        this.mediaType = mediaType;
    }

    public String ending() {
        return ending;
    }

    public String mediaType() {
        return mediaType;
    }

    OutputStream wrap(OutputStream out) throws IOException {
        return switch (this) {
            case NONE -> out;
            case GZIP -> {
                GzipParameters fast = new GzipParameters();
                fast.setCompressionLevel(Deflater.BEST_SPEED);
                fast.setBufferSize(64 << 10);
                yield new GzipCompressorOutputStream(out, fast);
            }
            case ZSTD -> new ZstdOutputStreamNoFinalizer(out).setChecksum(true);
        };
    }
}
