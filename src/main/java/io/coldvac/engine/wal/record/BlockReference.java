package io.coldvac.engine.wal.record;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.RelFileLocator;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * The header by which a record names a block. All blocks of one of our records are of one relation, and none has data.
 *
 * <pre>id | fork, flags | data length (0) | an image's header, if it has one | relation (first only) | block</pre>
 */
public final class BlockReference {
    private static final int FORK_BITS = 0x0F;
    private static final int HAS_IMAGE = 0x10;
    private static final int SAME_RELATION = 0x80;

    private BlockReference() {}

    static void putStart(ByteBuffer target, int id, ForkType fork, boolean hasImage) {
        target.put((byte) id).put((byte) (fork.number() | flags(id, hasImage))).putShort((short) 0);
    }

    static void putEnd(ByteBuffer target, int id, RelFileLocator locator, int block) {
        (id == 0 ? EncodedRecord.putLocator(target, locator) : target).putInt(block);
    }

    /** The fork, unless this is not what {@link #putStart} writes. */
    static Optional<ForkType> readStart(ByteBuffer source, int id, boolean hasImage) {
        boolean inOrder = source.get() == id;
        int forkAndFlags = Byte.toUnsignedInt(source.get());
        return source.getShort() == 0 && inOrder && (forkAndFlags & ~FORK_BITS) == flags(id, hasImage)
                ? ForkType.ofNumber(forkAndFlags & FORK_BITS)
                : Optional.empty();
    }

    public static RelFileLocator readLocator(ByteBuffer source) {
        return new RelFileLocator(source.getInt(), source.getInt(), source.getInt());
    }

    private static int flags(int id, boolean hasImage) {
        return (hasImage ? HAS_IMAGE : 0) | (id == 0 ? 0 : SAME_RELATION);
    }
}
