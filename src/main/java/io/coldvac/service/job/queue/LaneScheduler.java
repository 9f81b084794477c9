package io.coldvac.service.job.queue;

import static java.util.Objects.requireNonNull;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.task.CompletionHandler;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.ExecutionOperations;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobProperties;
import io.coldvac.service.job.disk.StoreRoom;
import io.coldvac.service.job.store.JobStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ThreadPoolExecutor;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.stereotype.Component;

/** The lanes as db-scheduler tasks, and the threads that their turns run on. */
@Component
final class LaneScheduler {
    private static final String TASK = "lane";
    private static final int HEARTBEATS_PER_LEASE = 6;

    /** Only for what other replicas submit and for lanes that wait; a submission here wakes the scheduler. */
    private static final Duration POLL = Duration.ofMillis(500);

    /** The scheduler fetches this many due lanes for each thread. */
    private static final int CANDIDATES_PER_THREAD = 3;

    private final StoreRoom room;
    private final JobStore jobs;
    private final JdbcClient jdbc;
    private final Turn turn;
    private final ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
    private final Scheduler scheduler;

    LaneScheduler(
            DataSource store,
            JdbcClient jdbc,
            JobStore jobs,
            Turn turn,
            Replica replica,
            JobProperties settings,
            StoreRoom room) {
        this.room = room;
        this.jobs = jobs;
        this.jdbc = jdbc;
        this.turn = turn;
        executor.setThreadNamePrefix("job-");
        executor.setCorePoolSize(settings.threads());
        executor.setMaxPoolSize(settings.threads());
        // Each poll queues its candidates anew and outdates those before it. While long jobs fill every thread, the
        // outdated ones would pile up without end.
        executor.setQueueCapacity(settings.threads() * CANDIDATES_PER_THREAD);
        executor.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardOldestPolicy());
        executor.initialize();
        this.scheduler = Scheduler.create(
                        store,
                        Tasks.custom(TASK, Void.class)
                                .onFailure((end, lane) -> lane.reschedule(end, soon()))
                                .onDeadExecution((end, lane) -> lane.reschedule(end, end.getExecution().executionTime))
                                .execute((lane, context) -> take(lane.getId())))
                .tableName("coldvac_lane")
                .schedulerName(new SchedulerName.Fixed(replica.name()))
                .threads(settings.threads())
                .executorService(executor.getThreadPoolExecutor())
                .pollUsingFetch(0.5, CANDIDATES_PER_THREAD)
                .pollingInterval(POLL)
                .heartbeatInterval(settings.lease().dividedBy(HEARTBEATS_PER_LEASE))
                .missedHeartbeatsLimit(HEARTBEATS_PER_LEASE)
                .shutdownMaxWait(settings.shutdownWait())
                .alwaysPersistTimestampInUTC()
                .enablePriority()
                .build();
    }

    void start() {
        scheduler.start();
    }

    /** Takes no turns while the store is full, since even an idle one writes to it. */
    void followRoom() {
        room.tend();
        if (room.isFull()) {
            scheduler.pause();
        } else {
            scheduler.resume();
        }
    }

    /** Returns when the turns that are under way have ended. */
    void stop() {
        scheduler.stop();
    }

    /**
     * Makes sure that a lane with work is scheduled, at the priority of its most urgent job. The caller has committed
     * its job first. So either this finds no task and adds one, or the turn that removes the task then finds the job.
     */
    void refresh(String lane) {
        Optional<Job> head = jobs.head(lane);
        if (head.isPresent()) {
            if (!schedule(lane, head.get().priority(), head.get().createdAt())) {
                updatePriority(lane);
            }
            scheduler.triggerCheckForDueExecutions();
        }
    }

    private boolean schedule(String lane, int priority, Instant since) {
        TaskInstance<Void> task =
                new TaskInstance.Builder<Void>(TASK, lane).priority(priority).build();
        return scheduler.scheduleIfNotExists(task, notAfterNow(since));
    }

    /** Schedules the lanes whose replica died between storing a job and scheduling it. */
    void addMissing() {
        jdbc.sql("""
                        select distinct lane from coldvac_job j where state = 'queued'
                        and not exists (select 1 from coldvac_lane where task_instance = j.lane)""")
                .query((row, number) -> requireNonNull(row.getString(1)))
                .list()
                .forEach(this::refresh);
    }

    /** For a replica that knows it is the only one: whatever is marked as picked died with the last process. */
    void releaseAll() {
        jdbc.sql("update coldvac_lane set picked = false, picked_by = null, last_heartbeat = null where picked")
                .update();
    }

    private CompletionHandler<Void> take(String lane) {
        boolean blocked = room.isFull() || !turn.take(lane);
        return (end, task) -> requeue(lane, blocked, end, task);
    }

    private void requeue(String lane, boolean blocked, ExecutionComplete end, ExecutionOperations<Void> task) {
        Optional<Job> next = jobs.head(lane);
        if (next.isEmpty()) {
            task.remove();
            refresh(lane);
        } else if (blocked) {
            task.reschedule(end, soon());
        } else {
            updatePriority(lane);
            task.reschedule(end, notAfterNow(next.get().createdAt()));
            // The candidates in the queue were ranked without this lane, which may now outrank them.
            executor.getThreadPoolExecutor().getQueue().clear();
            scheduler.triggerCheckForDueExecutions();
        }
    }

    private void updatePriority(String lane) {
        jdbc.sql("""
                        update coldvac_lane set priority = coalesce(
                            (select max(priority) from coldvac_job where lane = ? and state = 'queued'), priority)
                        where task_name = ? and task_instance = ?""").params(lane, TASK, lane).update();
    }

    private static Instant soon() {
        return Instant.now().plus(POLL.dividedBy(2));
    }

    /** A job from a replica whose clock runs ahead is due all the same. */
    private static Instant notAfterNow(Instant time) {
        Instant now = Instant.now();
        return time.isAfter(now) ? now : time;
    }
}
