package io.coldvac.differential;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.vacuum.request.IndexCleanup;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.testing.Counters;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.ServerAccount;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** One random life of a cluster: a schema, then cycles of transactions, each ended by a {@link Comparison}. */
final class History {
    private static final int CYCLES = 3;
    private static final String SLOT = "standby";

    private final Postgres postgres;
    private final boolean shrinking;
    private final Random random;
    private final List<RandomTable> tables = new ArrayList<>();
    private final StringBuilder transcript = new StringBuilder();
    private boolean held;

    /** With {@code shrinking}, each cycle is held against VACUUM FULL. */
    History(Postgres postgres, long seed, boolean shrinking) {
        this.shrinking = shrinking;
        this.postgres = postgres;
        // The first values of a Random differ little between neighbouring seeds.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    /** All that was done so far, to reproduce a failure by hand. */
    String transcript() {
        return transcript.toString();
    }

    void run() {
        try (TestCluster cluster = create().start()) {
            sql(cluster, "create extension bloom;\n");
            for (int count = random.nextInt(1, 4); count > 0; count--) {
                RandomTable table = new RandomTable(random, "t" + count);
                tables.add(table);
                sql(cluster, table.create());
            }
            for (int cycle = 0; cycle < CYCLES; cycle++) {
                live(cluster);
                compare(cluster, cycle == CYCLES - 1 && oneIn(4));
            }
        }
    }

    private TestCluster create() {
        if (oneIn(5)) {
            note("every counter is 40 short of its wraparound");
            return withFirstStatusPage(Counters.nearWraparound(postgres, 40));
        }
        boolean checksums = !oneIn(4);
        note("checksums: " + checksums);
        return TestCluster.create(postgres, checksums);
    }

    /** A server that stops just as its counter has wrapped to 3 cannot start again without it, coldvac or not. */
    private static TestCluster withFirstStatusPage(TestCluster cluster) {
        try {
            ServerAccount.give(Files.write(cluster.dataDirectory().resolve("pg_xact/0000"), new byte[Page.BYTES]));
            return cluster;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void live(TestCluster cluster) {
        sql(cluster, transactions());
        if (held && oneIn(2)) {
            sql(cluster, "select pg_drop_replication_slot('" + SLOT + "');\n");
            held = false;
        } else if (!held && oneIn(5)) {
            note("a slot holds the horizon from here on");
            Slots.holdHorizon(cluster, SLOT);
            held = true;
        }
        if (oneIn(5)) {
            String body = transactionBody();
            note("a crash cuts off this transaction:");
            transcript.append(body);
            cluster.crashDuring(body);
        }
        if (oneIn(6)) {
            sql(
                    cluster,
                    "vacuum (index_cleanup " + (oneIn(2) ? "on" : "off") + ") "
                            + anyTable().name() + ";\n");
        }
        sql(cluster, transactions());
    }

    private String transactions() {
        StringBuilder script = new StringBuilder();
        for (int count = random.nextInt(1, 6); count > 0; count--) {
            script.append("begin;\n").append(transactionBody()).append(oneIn(4) ? "rollback;\n" : "commit;\n");
        }
        return script.toString();
    }

    private String transactionBody() {
        StringBuilder body = new StringBuilder();
        for (int count = random.nextInt(1, 4); count > 0; count--) {
            RandomTable table = anyTable();
            body.append(
                    switch (random.nextInt(5)) {
                        case 0 ->
                            "savepoint s;\n" + table.statement() + (oneIn(2) ? "rollback to s;\n" : "release s;\n");
                        case 1 -> table.lockThenWrite();
                        default -> table.statement();
                    });
        }
        return body.toString();
    }

    private void compare(TestCluster cluster, boolean thenCrash) {
        VacuumOptions.Builder options = VacuumOptions.builder()
                .freeze(oneIn(2))
                .disablePageSkipping(oneIn(4))
                .truncate(oneIn(6) ? Boolean.valueOf(oneIn(2)) : null)
                .indexCleanup(oneIn(2) ? null : oneIn(5) ? IndexCleanup.OFF : IndexCleanup.ON)
                .processToast(!oneIn(10))
                .parallel(random.nextInt(4))
                .heapVacuumWorkers(random.nextInt(3))
                .wal(oneIn(2) ? WalMode.FULL : WalMode.NONE)
                .scan(new ScanOptions(oneIn(2) ? 0 : 1, random.nextInt(5), random.nextInt(1, 65), 8 << 20));
        if (shrinking) {
            options.full(true)
                    .wal(WalMode.NONE)
                    .processToast(true)
                    .indexCleanup(null)
                    .truncate(null);
        }
        String refill = tables.stream().map(table -> table.insert(1000)).collect(Collectors.joining());
        Comparison comparison = Comparison.of(cluster)
                .options(options)
                .probes(tables.stream()
                        .flatMap(table -> table.probes().stream())
                        .toArray(String[]::new))
                .refill(refill);
        boolean wholeDatabase = oneIn(6);
        if (!wholeDatabase) {
            comparison.tables(tables.stream().map(RandomTable::name).toArray(String[]::new));
        }
        note("compare " + (wholeDatabase ? "the database" : "the tables") + " with " + options.build()
                + ", then refill:");
        transcript.append(refill);
        if (thenCrash) {
            comparison.thenCrash();
        }
        if (shrinking) {
            comparison.againstVacuumFull(!held);
        } else {
            comparison.run();
        }
    }

    private RandomTable anyTable() {
        return tables.get(random.nextInt(tables.size()));
    }

    private boolean oneIn(int cases) {
        return random.nextInt(cases) == 0;
    }

    private void sql(TestCluster cluster, String script) {
        transcript.append(script);
        cluster.sql(script);
    }

    private void note(String text) {
        transcript.append("-- ").append(text).append('\n');
    }
}
