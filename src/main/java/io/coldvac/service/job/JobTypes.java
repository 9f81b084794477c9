package io.coldvac.service.job;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Suggestions;
import java.util.Comparator;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;

/** Finds a {@link JobType} by name. The beans are looked up late, so that a type may itself submit jobs. */
@Component
public final class JobTypes {
    private final ObjectProvider<JobType> beans;

    JobTypes(ObjectProvider<JobType> beans) {
        this.beans = beans;
    }

    public List<JobType> all() {
        return beans.stream().sorted(Comparator.comparing(JobType::name)).toList();
    }

    public JobType named(String name) {
        return find(name, all());
    }

    /** As {@link #named}, among the types that a client may ask for. */
    public JobType publicNamed(String name) {
        return find(name, all().stream().filter(JobType::isPublic).toList());
    }

    private static JobType find(String name, List<JobType> types) {
        for (JobType type : types) {
            if (type.name().equalsIgnoreCase(name.strip())) {
                return type;
            }
        }
        List<String> names = types.stream().map(JobType::name).toList();
        throw new ColdvacException(
                ErrorCode.INVALID_REQUEST,
                "Unknown job type \"" + name + "\"." + Suggestions.didYouMean(name, names) + " The types are "
                        + String.join(", ", names) + ".");
    }
}
