package io.coldvac.service.image;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.archive.Assembly;
import io.coldvac.engine.archive.Attributes;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.service.image.store.ImageProperties;
import io.coldvac.service.image.store.ImageRecord;
import io.coldvac.service.image.store.ImageStore;
import io.coldvac.service.image.store.Staging;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Stores the bundled sample as an image when it is first asked for, which keeps it off the service's start-up time.
 * Once deleted it stays away until the next start, which brings a fresh one.
 */
@Component
final class SampleOffer {
    private static final String NAME = "sample";
    private static final String ARCHIVE = "/sample/shop.tar.zst";

    private static final Logger LOG = LoggerFactory.getLogger(SampleOffer.class);

    private final ImageStore store;
    private boolean pending;

    SampleOffer(ImageStore store, ImageProperties settings) {
        this.store = store;
        this.pending = settings.offersSample();
    }

    void offerIfNamed(String name) {
        if (name.equals(NAME)) {
            offer();
        }
    }

    synchronized void offer() {
        if (pending && !store.exists(NAME)) {
            try (Staging.Area area = store.staging().open();
                    InputStream archive = requireNonNull(SampleOffer.class.getResourceAsStream(ARCHIVE))) {
                Attributes attributes = Assembly.ofTrusted(ARCHIVE, archive, area.path(), ImageStore.draftData(area));
                store.publish(NAME, area, ImageRecord.stored(attributes));
            } catch (IOException | UncheckedIOException | ColdvacException e) {
                // Another replica may have been first. A full volume must not keep the other images from being listed.
                if (!store.exists(NAME)) {
                    LOG.warn("The sample image could not be stored: {}", e.toString());
                }
            }
        }
        pending = false;
    }
}
