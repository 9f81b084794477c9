package io.coldvac.service.job.policy;

import io.coldvac.engine.budget.ResourceBudget;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.work.ThrottleLimits;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.service.image.ImageArrived;
import io.coldvac.service.image.ImageRegistry;
import io.coldvac.service.image.ImageRemoved;
import io.coldvac.service.image.store.Image;
import io.coldvac.service.job.Job;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.EventListener;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Service;

/** Everything that can be asked of policies. */
@Service
public final class PolicyService {
    private static final Logger LOG = LoggerFactory.getLogger(PolicyService.class);
    /** The row of the policy for new images. No image has this id, and the row is never due. */
    private static final String NEW_IMAGES = "*";

    private final PolicyStore store;
    private final Launcher launcher;
    private final ImageRegistry images;
    private final Storage storage;
    private final ResourceBudget budget;

    PolicyService(PolicyStore store, Launcher launcher, ImageRegistry images, Storage storage, ResourceBudget budget) {
        this.store = store;
        this.launcher = launcher;
        this.images = images;
        this.storage = storage;
        this.budget = budget;
    }

    public ImagePolicy get(String name) {
        return store.find(images.get(name).id())
                .orElseThrow(() -> new ColdvacException(
                        ErrorCode.NOT_FOUND, "Image \"" + name + "\" has no policy. PUT one; {} gives the defaults."));
    }

    /** Setting the policy that the image already has changes nothing, so that a repeated PUT starts no job. */
    public ImagePolicy set(String name, Policy policy) {
        Image image = images.get(name);
        if (store.find(image.id())
                .filter(old -> old.policy().canonical().equals(policy.canonical()))
                .isEmpty()) {
            store.put(image.id(), image.name(), policy, policy.firstDue(Instant.now()));
            store.find(image.id()).ifPresent(launcher::launch);
        }
        return get(name);
    }

    public void remove(String name) {
        store.delete(images.get(name).id());
    }

    public Policy forNewImages() {
        return store.find(NEW_IMAGES)
                .map(ImagePolicy::policy)
                .orElseThrow(() -> new ColdvacException(
                        ErrorCode.NOT_FOUND, "New images get no policy. PUT one; {} gives the defaults."));
    }

    public void setForNewImages(Policy policy) {
        store.put(NEW_IMAGES, NEW_IMAGES, policy, null);
    }

    public void removeForNewImages() {
        store.delete(NEW_IMAGES);
    }

    /** What the image's policy, or else the default one, would choose now. */
    public Plan explain(String name, @Nullable String database) {
        Image image = images.get(name);
        WorkControl control = new WorkControl();
        try (ResourceBudget.Lease _ = budget.join(control, null, ThrottleLimits.NONE)) {
            return Judge.plan(storage, image.location(), database, policyOf(image), control);
        }
    }

    /** Runs the image's policy, or else the default one, out of turn. */
    public Job runNow(String name) {
        return launcher.submit(name, policyOf(images.get(name)), null);
    }

    @EventListener
    void arrived(ImageArrived event) {
        Image image = event.image();
        try {
            Optional<ImagePolicy> own = store.find(image.id());
            if (own.isEmpty()) {
                store.find(NEW_IMAGES).ifPresent(template -> set(image.name(), template.policy()));
            } else if (own.get().policy().runsOnArrival()) {
                store.makeDue(image.id(), Instant.now());
            }
        } catch (DataAccessException e) {
            // The image is there by now, so its upload must not be reported as failed.
            LOG.warn(
                    "Image {} arrived while the job store was away, and was not autovacuumed: {}",
                    image.name(),
                    e.toString());
        }
    }

    @EventListener
    void removed(ImageRemoved event) {
        store.delete(event.image().id());
    }

    private Policy policyOf(Image image) {
        Optional<ImagePolicy> own = store.find(image.id());
        return own.isPresent() ? own.get().policy() : Policy.DEFAULT;
    }
}
