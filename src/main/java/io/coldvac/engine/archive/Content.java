package io.coldvac.engine.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.tar.TarUtils;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/**
 * A stream with its compression taken off, and what its first bytes say that it is. Names and media types are not
 * asked: they are wrong too often.
 */
record Content(Kind kind, InputStream stream) implements AutoCloseable {
    private static final int HEAD_BYTES = 2048;
    private static final int BUFFER_BYTES = 128 << 10;

    /** A compressed file that a proxy or a script has compressed again is still met in the wild; a third layer not. */
    private static final int MAX_LAYERS = 2;

    private static final Pattern SQL_HEADING = Pattern.compile(
            "^-- (PostgreSQL database (cluster )?dump|Dumped (from database|by pg_dump))", Pattern.MULTILINE);

    /** The frame that pzstd and others put first to hold their own notes. */
    private static final Pattern SKIPPABLE_FRAME = Pattern.compile("[\\x50-\\x5f]\\x2a\\x4d\\x18");

    enum Kind {
        TAR,
        ZIP,
        GZIP,
        ZSTD,
        LZ4,
        BZIP2,
        XZ,
        /** pg_dump's custom format, or the toc.dat of its tar and directory formats. */
        ARCHIVE_DUMP,
        SQL_DUMP,
        EMPTY,
        UNKNOWN
    }

    static Content open(InputStream source) throws IOException {
        return open(source, MAX_LAYERS);
    }

    private static Content open(InputStream source, int layersLeft) throws IOException {
        InputStream in = new BufferedInputStream(source, BUFFER_BYTES);
        in.mark(HEAD_BYTES);
        Kind kind = recognise(in.readNBytes(HEAD_BYTES));
        in.reset();
        if (layersLeft == 0) {
            return new Content(kind, in);
        }
        return switch (kind) {
            case GZIP ->
                open(
                        GzipCompressorInputStream.builder()
                                .setInputStream(in)
                                .setDecompressConcatenated(true)
                                .get(),
                        layersLeft - 1);
            case ZSTD -> open(new ZstdInputStreamNoFinalizer(in), layersLeft - 1);
            // lz4-java is faster, but cannot read the linked blocks that pg_basebackup writes.
            case LZ4 -> open(new FramedLZ4CompressorInputStream(in, true), layersLeft - 1);
            case BZIP2 -> open(new BZip2CompressorInputStream(in, true), layersLeft - 1);
            case TAR, ZIP, XZ, ARCHIVE_DUMP, SQL_DUMP, EMPTY, UNKNOWN -> new Content(kind, in);
        };
    }

    private static Kind recognise(byte[] head) {
        String text = new String(head, ISO_8859_1);
        // First, because a tar archive begins with a file name, which could spell any of the signatures below.
        if (isTar(head)) {
            return Kind.TAR;
        } else if (text.isEmpty()) {
            return Kind.EMPTY;
        } else if (text.startsWith("\u001f\u008b")) {
            return Kind.GZIP;
        } else if (text.startsWith("(\u00b5/\u00fd")
                || SKIPPABLE_FRAME.matcher(text).lookingAt()) {
            return Kind.ZSTD;
        } else if (text.startsWith("\u0004\"M\u0018")) {
            return Kind.LZ4;
        } else if (text.startsWith("BZh")) {
            return Kind.BZIP2;
        } else if (text.startsWith("\u00fd7zXZ")) {
            return Kind.XZ;
        } else if (text.startsWith("PK\3\4") || text.startsWith("PK\5\6")) {
            return Kind.ZIP;
        } else if (text.startsWith("PGDMP")) {
            return Kind.ARCHIVE_DUMP;
        }
        return SQL_HEADING.matcher(text).find() ? Kind.SQL_DUMP : Kind.UNKNOWN;
    }

    /** By the header's checksum, since the oldest form has no signature. An archive of nothing is all zeros. */
    private static boolean isTar(byte[] head) {
        if (head.length < TarConstants.DEFAULT_RCDSIZE) {
            return false;
        }
        byte[] header = Arrays.copyOf(head, TarConstants.DEFAULT_RCDSIZE);
        try {
            return Arrays.equals(header, new byte[header.length]) || TarUtils.verifyCheckSum(header);
        } catch (IllegalArgumentException notOctal) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
