package io.coldvac.service.job.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.job.Bloat;
import io.coldvac.testing.TestCluster;
import java.util.List;
import java.util.SortedMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Each test begins with a slow job that is changing its image on one replica, and watches through the other. */
class ReplicaTest {
    private final Fleet fleet = Fleet.shared();

    @AutoClose
    private final TestCluster cluster = Bloat.copy();

    private final String image = fleet.replica(0).api().attach(cluster.dataDirectory());
    private final String id = fleet.replica(1).api().submit(Bloat.slowJob(image));
    private final ServiceProcess owner = fleet.ownerOf(fleet.replica(0).api().awaitWork(id));
    private final ServiceProcess other = fleet.otherThan(owner);
    private final ApiClient api = other.api();

    @BeforeEach
    void reachTheWrites() {
        Aftermath.awaitWrites(owner.api(), id);
    }

    @AfterEach
    void theJobEndedOnce() {
        fleet.assertEachEndedOnce(List.of(id));
    }

    @Test
    void anyReplicaShowsAndCancelsAnyJob() {
        api.awaitWork(id);
        assertThat(api.get("/actuator/vacuumprogress/" + id)
                        .json()
                        .at("/0/heap_blks_total")
                        .asInt())
                .isPositive();
        api.delete("/api/v1/images/" + image).problem(409, "image_in_use");

        JsonNode job = api.post("/api/v1/jobs/" + id + "/cancel?wait=true", "")
                .expect(200)
                .json();

        assertThat(job.get("state").asString()).isEqualTo("cancelled");
        assertThat(job).isEqualTo(owner.api().job(id));
        Aftermath.assertSound(cluster);
    }

    @Test
    void afterKillAnotherReplicaRecoversTheImageAndFinishesTheJob() {
        owner.kill();
        Aftermath.assertFenced(cluster);

        assertFinishedByTheOther();
    }

    @Test
    void aJobThatIsCancelledAfterItsReplicaDiedStillRecoversItsImage() {
        owner.kill();

        JsonNode job = api.post("/api/v1/jobs/" + id + "/cancel?wait=true", "")
                .expect(200)
                .json();

        assertThat(job.get("state").asString()).isEqualTo("cancelled");
        Aftermath.assertSound(cluster);
    }

    @Test
    void terminateLiftsTheFenceAndHandsTheJobOver() {
        other.signal("STOP");
        try {
            owner.terminate();
            Aftermath.assertSound(cluster);
        } finally {
            other.signal("CONT");
        }

        assertFinishedByTheOther();
    }

    @Test
    void aPausedReplicaNeverWritesAgain() {
        SortedMap<String, String> whenPaused;
        owner.signal("STOP");
        try {
            // The job has moved, but the paused process still has the image's lock.
            api.await(id, job -> !job.get("waitingFor").isNull());
            whenPaused = cluster.fingerprint();
            // Nobody may start the job, so whatever is written now is the old attempt's doing.
            fleet.store().sql("""
                    create function refuse() returns trigger language plpgsql as 'begin return null; end';
                    create trigger no_claims before update on coldvac_job for each row
                        when (old.state = 'queued' and new.state = 'running') execute function refuse();""");
        } finally {
            owner.signal("CONT");
        }
        try {
            owner.awaitLog("Job " + id + " is no longer held");
            assertThat(cluster.fingerprint()).containsExactlyInAnyOrderEntriesOf(whenPaused);
        } finally {
            fleet.store().sql("drop function refuse cascade");
        }

        Bloat.unthrottle(api, id);
        assertThat(api.awaitSuccess(id).get("attempts").asInt()).isGreaterThan(1);
        Aftermath.assertVacuumed(api, image, cluster);
    }

    @Test
    void aJobOutlivesARestartOfTheStore() {
        fleet.store().crash();
        try {
            ApiClient.Reply refused = api.get("/api/v1/jobs/" + id);
            refused.problem(503, "store_unavailable");
            assertThat(refused.header("Retry-After")).isNotEmpty();
            api.get("/actuator/health/liveness").expect(200);
        } finally {
            fleet.store().start();
        }
        owner.start();
        other.start();

        Bloat.unthrottle(api, id);
        api.awaitSuccess(id);
        Aftermath.assertVacuumed(api, image, cluster);
    }

    private void assertFinishedByTheOther() {
        Bloat.unthrottle(api, id);
        JsonNode job = api.awaitSuccess(id);
        assertThat(job.get("replica").asString()).isEqualTo(other.name());
        assertThat(job.get("attempts").asInt()).isGreaterThan(1);
        Aftermath.assertVacuumed(api, image, cluster);
    }
}
