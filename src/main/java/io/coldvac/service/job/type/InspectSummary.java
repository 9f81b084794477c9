package io.coldvac.service.job.type;

import io.coldvac.engine.inspect.Bloat;
import io.coldvac.engine.inspect.InspectResult;
import io.coldvac.engine.inspect.TableFigures;
import io.coldvac.engine.work.IoSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code result} of an inspect job. Its warnings and failures are on the job itself. */
public record InspectSummary(
        List<Bloat> bloat,
        InspectResult.@Nullable MemberSpace multiXactMembers,
        InspectResult.HorizonFigures horizon,
        List<InspectResult.DatabaseFigures> databases,
        List<TableFigures> relations,
        IoSummary io,
        double elapsedMillis) {

    static InspectSummary of(InspectResult result) {
        return new InspectSummary(
                result.bloat(),
                result.multiXactMembers(),
                result.horizon(),
                result.databases(),
                result.relations(),
                result.io(),
                result.elapsedMillis());
    }
}
