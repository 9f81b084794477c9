package io.coldvac.engine.shrink;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.shrink.plan.ShrinkPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Works out, before a job writes, whether all its tables fit a tight disk if some wait for what the others give back. */
public final class RoomForecast {
    private record Need(Table table, List<Room.Change> changes) {}

    private final Shrinker shrinker;
    private final Map<Long, Long> gains = new HashMap<>();
    private final List<Need> lacking = new ArrayList<>();

    public RoomForecast(Shrinker shrinker) {
        this.shrinker = shrinker;
    }

    /** Keeps only the plan's figures. */
    public void add(ShrinkPlan plan) {
        Need need = new Need(plan.table, shrinker.leastChanges(plan));
        if (lack(need, Map.of()).isEmpty()) {
            shrinker.room.addGains(need.changes(), gains);
        } else {
            lacking.add(need);
        }
    }

    /** Whether each table so far fits the disks as they are. */
    public boolean allFitAtOnce() {
        return lacking.isEmpty();
    }

    /** The tables that have to come after all others, one by one, in this order. Throws {@code DISK_FULL} if none will do. */
    public List<Table> latecomers() {
        List<Table> order = new ArrayList<>();
        while (!lacking.isEmpty()) {
            Need next = lacking.stream()
                    .filter(need -> lack(need, gains).isEmpty())
                    .findFirst()
                    .orElseThrow(() -> lack(lacking.getFirst(), gains).orElseThrow());
            lacking.remove(next);
            shrinker.room.addGains(next.changes(), gains);
            order.add(next.table());
        }
        return order;
    }

    private Optional<ColdvacException> lack(Need need, Map<Long, Long> given) {
        return shrinker.room.lack(need.table().qualifiedName(), need.changes(), given);
    }
}
