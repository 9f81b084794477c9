package io.coldvac.engine.work;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of a job's workers are at work now. */
public final class Roster {
    /** One worker's stay in a crew. The thread would not do as its name, since it may serve another crew next. */
    public static final class Shift {}

    private final Map<Thread, Shift> shifts = new HashMap<>();

    /** The caller's; null if it is not at work. */
    public synchronized @Nullable Shift current() {
        return shifts.get(Thread.currentThread());
    }

    public synchronized Set<Shift> atWork() {
        return Set.copyOf(shifts.values());
    }

    /** A worker that goes on to lead a crew of its own keeps its shift. */
    synchronized Shift enter(Shift shift) {
        return shifts.computeIfAbsent(Thread.currentThread(), _ -> shift);
    }

    synchronized void leave() {
        shifts.remove(Thread.currentThread());
    }
}
