package io.coldvac.engine.archive;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import java.util.Optional;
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

    /** Takes a file's ending for a name too. */
    public static Compression named(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "none", "off", "false", "tar" -> NONE;
            case "gzip", "gz" -> GZIP;
            case "zstd", "zst" -> ZSTD;
            default ->
                throw new ColdvacException(
                        ErrorCode.INVALID_REQUEST,
                        "There is no compression " + EntryNames.quote(name) + ". Use none, gzip or zstd.");
        };
    }

    /** Empty for a name that is not an archive's. Refuses that of an archive which is read but not written. */
    public static Optional<Compression> ofFileName(String name) {
        if (BackupFiles.stem(name).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(named(name.substring(name.lastIndexOf('.') + 1).replaceFirst("^t(?=gz|zst)", "")));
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
