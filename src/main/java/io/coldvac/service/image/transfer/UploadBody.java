package io.coldvac.service.image.transfer;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** A request body that holds one archive or several. */
public interface UploadBody {
    /** Its length, or -1 if it comes in chunks. */
    long announcedBytes();

    /**
     * Hands over each archive in turn with its file name, which is empty if it has none.
     *
     * @param meter must wrap the raw body, so that the limits see all of it
     */
    void forEachArchive(UnaryOperator<InputStream> meter, BiConsumer<String, InputStream> archives) throws IOException;
}
