package io.coldvac.engine.io;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;

/** Reads the little files beside the relations, and turns a failure into an error that names the file. */
public final class SmallFiles {
    private SmallFiles() {}

    public static boolean exists(Storage storage, Path path) {
        return status(storage, path).isPresent();
    }

    public static boolean is(FileStatus.Type type, Storage storage, Path path) {
        return status(storage, path).filter(found -> found.type() == type).isPresent();
    }

    public static Optional<FileStatus> status(Storage storage, Path path) {
        try {
            return storage.status(path);
        } catch (IOException e) {
            throw ColdvacException.io("examine", path, e);
        }
    }

    public static List<String> list(Storage storage, Path directory) {
        try {
            return storage.list(directory);
        } catch (IOException e) {
            throw ColdvacException.io("list", directory, e);
        }
    }

    public static ByteBuffer bytes(Storage storage, Path file, int maxBytes) {
        try {
            return ByteBuffer.wrap(storage.readBytes(file, maxBytes)).order(ByteOrder.LITTLE_ENDIAN);
        } catch (IOException e) {
            throw ColdvacException.io("read", file, e);
        }
    }

    public static String text(Storage storage, Path file, int maxBytes) {
        return new String(bytes(storage, file, maxBytes).array(), StandardCharsets.UTF_8);
    }

    public static int crc(ByteBuffer bytes, int from, int to) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.slice(from, to - from));
        return (int) crc.getValue();
    }

    /** {@code what} is a clause without a full stop. */
    public static ColdvacException damaged(ErrorCode code, String file, String what) {
        String message = file + " " + what + ". Copy the data directory again, whole, or restore it from a backup.";
        return new ColdvacException(code, message, null, null, file, null);
    }
}
