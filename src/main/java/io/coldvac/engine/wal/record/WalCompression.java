package io.coldvac.engine.wal.record;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdException;
import io.coldvac.engine.format.Decompression;
import io.coldvac.engine.format.Pglz;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import net.jpountz.lz4.LZ4Factory;

/** The values of {@code wal_compression}. A method that the cluster does not name may be missing from its servers. */
public enum WalCompression {
    OFF,
    PGLZ,
    LZ4,
    ZSTD;

    /** Packs one image after another, on one thread. */
    public interface Compressor extends AutoCloseable {
        /** Returns the bytes put in {@code target}, which is twice as long as a page and so holds any result. */
        int compress(byte[] source, int length, byte[] target);

        @Override
        default void close() {}
    }

    /** The method of this name, in any case. Other text stands for none. */
    public static WalCompression named(String name) {
        return Arrays.stream(values())
                .filter(method -> method.name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(OFF);
    }

    public Compressor compressor() {
        return switch (this) {
            case OFF -> throw new IllegalStateException("compression is off");
            case PGLZ -> new Pglz()::compress;
            case LZ4 -> {
                var lz4 = LZ4Factory.fastestInstance().fastCompressor();
                yield (source, length, target) -> lz4.compress(source, 0, length, target, 0);
            }
            case ZSTD -> new ZstdCompressor();
        };
    }

    public byte[] expand(byte[] stored, int length) throws DataFormatException {
        byte[] image;
        try {
            image = switch (this) {
                case OFF -> stored;
                case PGLZ -> Decompression.pglz(stored, length);
                case LZ4 -> Decompression.lz4(stored, length);
                case ZSTD -> Zstd.decompress(stored, length);
            };
        } catch (ZstdException e) {
            throw new DataFormatException(e.getMessage());
        }
        if (image.length != length) {
            throw new DataFormatException("it has the wrong length");
        }
        return image;
    }

    /** At the library's default level, like the server's. */
    private static final class ZstdCompressor implements Compressor {
        private final ZstdCompressCtx context = new ZstdCompressCtx();

        @Override
        public int compress(byte[] source, int length, byte[] target) {
            return context.compressByteArray(target, 0, target.length, source, 0, length);
        }

        @Override
        public void close() {
            context.close();
        }
    }
}
