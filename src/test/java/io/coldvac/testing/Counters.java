package io.coldvac.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Makes clusters whose transaction ids, multixact ids and multixact offsets are all about to wrap past 2^32. */
public final class Counters {
    private static final long CIRCLE = 1L << 32;
    private static final int SEGMENT_BYTES = 32 * 8192;
    private static final long MEMBERS_PER_SEGMENT = 32 * 1636;

    /** Getting there takes several starts of the server, so each cluster is made once. */
    private static final Map<String, TestCluster> TEMPLATES = new ConcurrentHashMap<>();

    private Counters() {}

    /** A stopped, wholly frozen cluster in which each counter has {@code left} values to go. */
    public static TestCluster nearWraparound(Postgres postgres, int left) {
        return TEMPLATES
                .computeIfAbsent(postgres + "/" + left, _ -> create(postgres, left))
                .copy();
    }

    /** No id may be 2^31 old, so the counters go round in three steps, with a freeze before and after each. */
    private static TestCluster create(Postgres postgres, int left) {
        TestCluster cluster = TestCluster.create(
                postgres,
                true,
                "autovacuum_freeze_max_age = 2000000000",
                "autovacuum_multixact_freeze_max_age = 2000000000");
        cluster.start().sql("update pg_database set datallowconn = true");

        for (long next : new long[] {CIRCLE / 3, CIRCLE / 3 * 2, CIRCLE - left}) {
            freeze(cluster).stop();
            CounterReset.multiXacts(cluster, next);
            long offsetsPerSegment = SEGMENT_BYTES / (hasWideOffsets(postgres) ? Long.BYTES : Integer.BYTES);
            createSegment(cluster, "pg_multixact/offsets/%04X".formatted(next / offsetsPerSegment));
            createSegment(cluster, membersFile(postgres, next));
            cluster.setNextXid(next).start();
        }
        return freeze(cluster).stop();
    }

    public static String membersFile(Postgres postgres, long offset) {
        long segment = offset / MEMBERS_PER_SEGMENT;
        return "pg_multixact/members/"
                + (hasWideOffsets(postgres) ? "%015X".formatted(segment) : "%04X".formatted(segment));
    }

    private static boolean hasWideOffsets(Postgres postgres) {
        return postgres.major() >= 19;
    }

    private static TestCluster freeze(TestCluster cluster) {
        cluster.sql("vacuum freeze;\n\\c template0\nvacuum freeze;\n\\c template1\nvacuum freeze;");
        return cluster;
    }

    private static void createSegment(TestCluster cluster, String file) {
        Path segment = cluster.dataDirectory().resolve(file);
        try {
            ServerAccount.give(Files.write(segment, new byte[SEGMENT_BYTES]));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
