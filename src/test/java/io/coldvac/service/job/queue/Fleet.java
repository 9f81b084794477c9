package io.coldvac.service.job.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.testing.Leftovers;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.TestCluster;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Two service processes with one home and one job store, which is a real PostgreSQL. */
final class Fleet implements AutoCloseable {
    private static Fleet shared;

    private final Scratch scratch = Scratch.create();
    private final TestCluster store = TestCluster.create(Postgres.newest());
    private final List<ServiceProcess> replicas;

    private Fleet() {
        String url = store.listenOnLoopback();
        // The store counts for itself how often each job ends. To the service this is also a database with other
        // tables.
        store.start().sql("create table job_end (id text)");
        replicas = Stream.of("a", "b")
                .map(name -> new ServiceProcess(
                        name,
                        scratch.resolve("home"),
                        "spring.datasource.url=" + url,
                        "spring.datasource.hikari.maximum-pool-size=8"))
                .toList();
        ready();
        store.sql("""
                create function note_end() returns trigger language plpgsql as
                    'begin insert into job_end values (new.id); return new; end';
                create trigger note_end after update on coldvac_job for each row
                    when (new.finished_at is not null) execute function note_end();""");
    }

    /** With both replicas up, whatever the last test did to them. */
    static synchronized Fleet shared() {
        if (shared == null) {
            shared = new Fleet();
            Leftovers.register(shared);
        }
        shared.ready();
        return shared;
    }

    private void ready() {
        replicas.forEach(ServiceProcess::launch);
        replicas.forEach(ServiceProcess::start);
    }

    TestCluster store() {
        return store;
    }

    ServiceProcess replica(int number) {
        return replicas.get(number % replicas.size());
    }

    ServiceProcess ownerOf(JsonNode job) {
        return replica(job.get("replica").asString().equals("a") ? 0 : 1);
    }

    ServiceProcess otherThan(ServiceProcess replica) {
        return replica(replicas.indexOf(replica) + 1);
    }

    void assertEachEndedOnce(Collection<String> ids) {
        List<String> ends = store.sql("select id from job_end")
                .lines()
                .filter(Set.copyOf(ids)::contains)
                .toList();
        assertThat(ends).containsExactlyInAnyOrderElementsOf(ids);
    }

    @Override
    public void close() {
        replicas.forEach(ServiceProcess::close);
        store.close();
        scratch.close();
    }
}
