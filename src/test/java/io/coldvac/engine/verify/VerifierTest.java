package io.coldvac.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.fault.SimulatedStorage;
import io.coldvac.fault.Specimen;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plants each kind of damage, with a good checksum, in a cluster that is otherwise as PostgreSQL left it. */
class VerifierTest {
    private final Specimen specimen = Specimen.of(Postgres.newest());
    private final SimulatedStorage storage = specimen.storage();
    private final int nextXid =
            ControlFile.parse(storage.bytes(ControlFile.PATH)).nextXid();

    private static void setXmax(Page page, int item, int xmax) {
        page.putI32(start(page, item) + 4, xmax);
    }

    private static int start(Page page, int item) {
        return page.item(item, HeapTuple.HEADER_BYTES);
    }

    private static void setBits(Page page, int item, int set, int clear) {
        HeapTuple.setInfomask(page, start(page, item), (HeapTuple.infomask(page, start(page, item)) & ~clear) | set);
    }

    private static void redirect(Page page, int from, int to) {
        page.setLinePointer(from, LinePointer.of(to, LinePointer.REDIRECT, 0));
    }

    private static int firstRedirect(Page page) {
        return IntStream.rangeClosed(1, page.maxOffset())
                .filter(item -> LinePointer.state(page.linePointer(item)) == LinePointer.REDIRECT)
                .findFirst()
                .orElseThrow();
    }

    record Plant(Finding.Type type, String table, String words, Consumer<Page> edit) {
        @Override
        public String toString() {
            return words;
        }
    }

    /** Items 1 and 3 of {@code churned} were never updated. */
    static Stream<Plant> plants() {
        Finding.Type structure = Finding.Type.PAGE_STRUCTURE;
        Finding.Type xid = Finding.Type.TRANSACTION_ID;
        Finding.Type chain = Finding.Type.HOT_CHAIN;
        Finding.Type map = Finding.Type.VISIBILITY_MAP;
        return Stream.of(
                new Plant(structure, "churned", "page header is invalid", page -> page.setLower(9000)),
                new Plant(structure, "churned", "not that of a heap page", page -> page.setLower(page.lower() + 2)),
                new Plant(structure, "churned", "past the end of WAL", page -> page.setLsn(1L << 50)),
                new Plant(
                        structure,
                        "churned",
                        "impossible position",
                        page -> page.setLinePointer(1, LinePointer.of(8180, LinePointer.NORMAL, 32))),
                new Plant(
                        structure,
                        "churned",
                        "no tuple, but a length",
                        page -> page.setLinePointer(1, page.linePointer(1) | LinePointer.of(0, LinePointer.DEAD, 0))),
                new Plant(structure, "churned", "overlaps", page -> page.setLinePointer(3, page.linePointer(1))),
                new Plant(structure, "churned", "impossible header", page -> page.putU8(start(page, 1) + 22, 200)),
                new Plant(
                        xid, "churned", "but the next transaction is", page -> page.putI32(start(page, 1), 5_000_000)),
                new Plant(
                        xid, "churned", "xmin 5, which is before relfrozenxid", page -> page.putI32(start(page, 1), 5)),
                new Plant(xid, "churned", "xmax 5, which is before relfrozenxid", page -> setXmax(page, 1, 5)),
                new Plant(
                        xid,
                        "churned",
                        "pg_xact says otherwise",
                        page -> setBits(page, 1, HeapTuple.XMIN_INVALID, HeapTuple.XMIN_COMMITTED)),
                new Plant(xid, "churned", "has multixact 999", page -> {
                    setBits(page, 1, HeapTuple.XMAX_IS_MULTI, HeapTuple.XMAX_INVALID);
                    setXmax(page, 1, 999);
                }),
                new Plant(
                        chain,
                        "churned",
                        "leads to item 3, which is not a heap-only tuple",
                        page -> redirect(page, 1, 3)),
                new Plant(chain, "churned", "leads to item 290", page -> redirect(page, 1, 290)),
                new Plant(
                        chain,
                        "churned",
                        "already part of a chain",
                        page -> redirect(page, 1, LinePointer.offset(page.linePointer(firstRedirect(page))))),
                new Plant(
                        chain,
                        "churned",
                        "no chain leads to",
                        page -> page.setLinePointer(firstRedirect(page), LinePointer.of(0, LinePointer.DEAD, 0))),
                new Plant(chain, "churned", "did not insert its successor", page -> {
                    int redirect = firstRedirect(page);
                    page.putTid(start(page, 1) + 12, Tid.of(0, LinePointer.offset(page.linePointer(redirect))));
                    setXmax(page, 1, HeapTuple.xmin(page, start(page, 1)));
                    page.putU16(start(page, 1) + 18, 2 | HeapTuple.HOT_UPDATED);
                    setBits(page, 1, 0, HeapTuple.XMAX_BITS);
                }),
                new Plant(
                        map, "settled", "the page's own flag does not", page -> page.setFlag(Page.ALL_VISIBLE, false)),
                new Plant(
                        map,
                        "settled",
                        "is dead, on a page",
                        page -> page.setLinePointer(1, LinePointer.of(0, LinePointer.DEAD, 0))),
                new Plant(
                        map, "with_hash", "is a dead tuple, on a page", page -> page.setFlag(Page.ALL_VISIBLE, true)));
    }

    @ParameterizedTest
    @MethodSource("plants")
    void findsDamageOnAHeapPage(Plant plant) {
        storage.editPage(specimen.file(plant.table()), 0, plant.edit());

        assertThat(verify(plant.table()).findings()).singleElement().satisfies(finding -> {
            assertThat(finding.type()).isEqualTo(plant.type());
            assertThat(finding.database()).isEqualTo("postgres");
            assertThat(finding.relation()).isEqualTo("public." + plant.table());
            assertThat(finding.file()).isEqualTo(specimen.file(plant.table()));
            assertThat(finding.block()).isZero();
            assertThat(finding.message()).contains(plant.words(), specimen.file(plant.table()), "block 0");
        });
    }

    @Test
    void findsAnUnfrozenTupleOnAnAllFrozenPage() {
        storage.editPage(specimen.file("settled"), 0, page -> setXmax(page, 1, nextXid - 1));

        assertThat(verify("settled").findings()).singleElement().satisfies(finding -> {
            assertThat(finding.message()).contains("is not frozen");
            assertThat(finding.item()).isEqualTo(1);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "_vm", "_fsm"})
    void findsABadChecksumInEveryFork(String fork) {
        flipByte(specimen.file("settled") + fork, 0);

        assertThat(verify("settled").findings())
                .extracting(Finding::type, Finding::file)
                .containsExactly(tuple(Finding.Type.CHECKSUM, specimen.file("settled") + fork));
    }

    @Test
    void findsABadChecksumInAnIndexAndBlamesNoNeighbour() {
        flipByte(specimen.file("settled_pkey"), 2);

        assertThat(verify("settled").findings())
                .extracting(Finding::type, Finding::relation, Finding::block)
                .containsExactly(tuple(Finding.Type.CHECKSUM, "public.settled_pkey", 2L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"with_btree", "with_hash", "with_gin", "with_gist", "with_spgist", "with_bloom"})
    void findsIndexEntriesForAFreedSlot(String table) {
        storage.editPage(specimen.file(table), 1, page -> page.setLinePointer(2, 0));

        assertThat(verify(table).findings()).isNotEmpty().allSatisfy(finding -> {
            assertThat(finding.type()).isEqualTo(Finding.Type.INDEX_ENTRY);
            assertThat(finding.message()).contains("(1,2)", "unused");
        });
    }

    @Test
    void findsEntriesAndVisibilityBitsPastTheEnd() {
        String file = specimen.file("settled");
        storage.put(file, Arrays.copyOf(storage.bytes(file), 8 * Page.BYTES));

        List<Finding> findings = verify("settled").findings();

        assertThat(findings)
                .extracting(Finding::type)
                .containsOnly(Finding.Type.INDEX_ENTRY, Finding.Type.VISIBILITY_MAP);
        assertThat(findings)
                .extracting(Finding::message)
                .anyMatch(text -> text.contains("past the end of public.settled"))
                .anyMatch(text -> text.contains("a bit is set for block 8"));
    }

    @Test
    void findsABrokenLinkInAnIndex() {
        storage.editPage(specimen.file("settled_pkey"), 1, page -> page.putI32(page.special() + 4, 5));

        assertThat(verify("settled").findings())
                .isNotEmpty()
                .extracting(Finding::type)
                .containsOnly(Finding.Type.INDEX_STRUCTURE);
    }

    @Test
    void goesOnAfterAMissingFile() {
        storage.remove(specimen.file("churned_pkey"));
        storage.remove(specimen.file("with_gist"));
        flipByte(specimen.file("churned"), 1);

        VerifyResult result = verify("churned", "with_gist");

        assertThat(result.findings())
                .extracting(Finding::type, Finding::relation)
                .containsExactly(
                        tuple(Finding.Type.CHECKSUM, "public.churned"),
                        tuple(Finding.Type.FILE, "public.churned_pkey"),
                        tuple(Finding.Type.FILE, "public.with_gist"));
        assertThat(result.toFailure().orElseThrow()).hasMessageContainingAll("3 faults", "public.churned", "block 1");
        assertThat(CheckReport.render(result))
                .contains("DAMAGE (checksum) in database postgres", "3 faults found in 2 tables");
    }

    @Test
    void reportsCatalogsThatCannotBeRead() {
        flipByte(specimen.file("pg_class"), 0);

        VerifyResult result = verify("churned");

        assertThat(result.findings()).extracting(Finding::file).containsExactly(specimen.file("pg_class"));
        assertThat(result.warnings()).singleElement().asString().contains("No table was checked");
    }

    @Test
    void findsARelfrozenxidOlderThanItsDatabases() {
        String file = specimen.file("pg_database");
        int frozenXid = Admission.open(storage, SimulatedStorage.LOCATION)
                .database("postgres")
                .frozenXid();
        storage.editPage(
                file,
                0,
                page -> IntStream.rangeClosed(1, page.maxOffset())
                        .filter(item -> LinePointer.state(page.linePointer(item)) == LinePointer.NORMAL)
                        .map(item -> start(page, item) + HeapTuple.dataOffset(page, start(page, item)) + 84)
                        .filter(field -> page.i32(field) == frozenXid)
                        .forEach(field -> page.putI32(field, nextXid)));

        assertThat(verify("churned").findings()).singleElement().satisfies(finding -> {
            assertThat(finding.type()).isEqualTo(Finding.Type.CATALOG);
            assertThat(finding.message()).contains("older than its database's datfrozenxid");
        });
    }

    @Test
    void listsABoundedNumberOfFindingsAndCountsTheRest() {
        String file = specimen.file("with_gin");
        int blocks = storage.bytes(file).length / Page.BYTES;
        IntStream.range(0, blocks).forEach(block -> storage.editPage(file, block, page -> page.setLower(3)));

        VerifyResult result = verify("with_gin");

        assertThat(result.findingCount()).isEqualTo(blocks).isGreaterThan(Findings.MOST_PER_RELATION);
        assertThat(result.findings())
                .extracting(Finding::block)
                .isEqualTo(
                        LongStream.range(0, Findings.MOST_PER_RELATION).boxed().toList());
        assertThat(CheckReport.render(result)).contains("and " + (blocks - Findings.MOST_PER_RELATION) + " more");
        assertThat(result.unlisted())
                .containsExactly(
                        new VerifyResult.Unlisted("postgres", "public.with_gin", blocks - Findings.MOST_PER_RELATION));
    }

    @Test
    void namesTheDatabaseOfACatalogThatCannotBeRead() {
        storage.editPage(specimen.file("with_gin").replaceFirst("\\d+$", "2615"), 0, page -> page.setLower(3));

        assertThat(verify("with_gin").findings()).extracting(Finding::database).containsExactly("postgres");
    }

    @Test
    void findsTheSameWithTooLittleMemoryForTheWholeTable() {
        List.of(1, 70, 130)
                .forEach(
                        block -> storage.editPage(specimen.file("with_gin"), block, page -> page.setLinePointer(2, 0)));

        VerifyResult windowed =
                new Verifier(storage, _ -> 0, ScanOptions.RUN_BLOCKS).run(request("with_gin"), new WorkControl());

        assertThat(windowed.findings()).hasSize(3);
        assertThat(windowed.findings().toString()).contains("(1,2)", "(70,2)", "(130,2)");
        assertThat(windowed.io().bytesRead())
                .isGreaterThan(verify("with_gin").io().bytesRead());
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#formats")
    void acceptsWhatPostgresLeavesBehindAndWritesNothing(Postgres postgres) {
        try (TestCluster cluster = Specimen.of(postgres).cluster()) {
            requireSound(cluster);
            cluster.start().crashDuring("""
                    update churned set k = k + 1;
                    savepoint s; delete from with_hash; insert into with_gin select g, array[g] from generate_series(1, 900) g;
                    create table never_committed as select 1;
                    """);
            cluster.sql("""
                    insert into churned select g, 0 from generate_series(1, 300) g on conflict (id) do update set k = 5;
                    vacuum (index_cleanup off) with_btree;
                    vacuum with_gist, with_spgist, with_gin, with_bloom;
                    vacuum (freeze) churned, with_hash;
                    select count(*) from (select from settled for share) locked;
                    begin; create table copied (i int); copy copied from program 'seq 3000' freeze; commit;
                    create materialized view summary as select * from churned;
                    cluster churned using churned_pkey;
                    vacuum full pg_class;
                    analyze;
                    """);
            cluster.tryTool("psql", "-c", "create unique index concurrently on with_hash (k)");
            requireSound(cluster.stop());
        }
    }

    private static void requireSound(TestCluster cluster) {
        SortedMap<String, String> before = cluster.fingerprint();
        CheckProgress progress = new CheckProgress();

        VerifyResult result = new Verifier(new FileStorage())
                .run(Engine.wholeCluster(ClusterLocation.of(cluster.dataDirectory())), new WorkControl(), progress);

        assertThat(result.findings()).isEmpty();
        assertThat(result.warnings()).isEmpty();
        assertThat(result.toFailure()).isEmpty();
        assertThat(progress.tablesDone()).isEqualTo(result.tables()).isGreaterThan(200);
        assertThat(progress.percent()).isEqualTo(100);
        assertThat(cluster.fingerprint()).isEqualTo(before);
    }

    @Test
    void aCancelledCheckGivesNoVerdict() {
        WorkControl control = new WorkControl();
        control.cancel();

        assertThatThrownBy(() -> new Verifier(storage).run(request("churned"), control))
                .isInstanceOfSatisfying(
                        ColdvacException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED));
    }

    private void flipByte(String file, int block) {
        byte[] bytes = storage.bytes(file);
        bytes[block * Page.BYTES + 5000] ^= 1;
        storage.put(file, bytes);
    }

    private static CheckRequest request(String... tables) {
        return new CheckRequest(SimulatedStorage.LOCATION, "postgres", List.of(tables), ScanOptions.DEFAULT);
    }

    private VerifyResult verify(String... tables) {
        return new Verifier(storage).run(request(tables), new WorkControl());
    }
}
