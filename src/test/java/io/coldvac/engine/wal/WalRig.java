package io.coldvac.engine.wal;

import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.relation.Redo;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.relation.TableRef;
import io.coldvac.engine.wal.record.WalCompression;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.ServerAccount;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A stopped cluster whose WAL a test writes batch by batch, with no vacuum above it. */
final class WalRig implements AutoCloseable {
    static final Storage STORAGE = new FileStorage();

    private static final String TABLE = """
            create table t (id int primary key, pad text);
            insert into t select g, repeat('x', 90) from generate_series(1, 20000) g;
            select oid, relfilenode, (select oid from pg_database where datname = current_database())
            from pg_class where relname = 't'""";

    final TestCluster cluster;
    final RelationFile table;
    final ControlFile control;
    private final String ids;

    private WalRig(TestCluster cluster, String ids) {
        this.cluster = cluster;
        this.ids = ids;
        int[] id =
                Arrays.stream(ids.split("\\|", -1)).mapToInt(Integer::parseInt).toArray();
        control = ControlFile.parse(read(data().resolve(ControlFile.PATH)));
        RelFileLocator locator = new RelFileLocator(RelFileLocator.DEFAULT_TABLESPACE, id[2], id[1]);
        table = new RelationFile(locator, path(locator), "public.t", true, new TableRef(id[2], id[0], false));
    }

    /** With segments of 1 MB, of which the table's images fill more than two. */
    static WalRig create(Postgres postgres, String... settings) {
        TestCluster cluster = TestCluster.initdb(postgres, "--data-checksums", "--wal-segsize=1")
                .configure(settings)
                .start();
        String ids = cluster.sql(TABLE);
        return new WalRig(cluster.stop(), ids);
    }

    WalRig copy() {
        return new WalRig(cluster.copy(), ids);
    }

    /** The same cluster with the control file that it has now. */
    WalRig reread() {
        return new WalRig(cluster, ids);
    }

    Path data() {
        return cluster.dataDirectory();
    }

    Path wal() {
        return data().resolve("pg_wal");
    }

    WalLayout layout() {
        return new WalLayout(wal(), control);
    }

    long oldEnd() {
        return ShutdownCheckpoint.read(STORAGE, wal(), control).endLsn();
    }

    WalWriter writer() throws IOException {
        ServerAccount.give(Files.createDirectories(data().resolve(Fence.DIRECTORY)));
        return WalWriter.open(STORAGE, data(), wal(), control, WalCompression.OFF, _ -> control.nextXid());
    }

    int blocks() {
        return (int) (table.path().toFile().length() / Page.BYTES);
    }

    Page page(int block) {
        Page page = Page.allocate();
        try (Redo redo = redo()) {
            redo.readPage(table.locator(), ForkType.MAIN, block, page);
        }
        return page;
    }

    /** The table's pages, each marked in a field that PostgreSQL takes as a mere hint. */
    Batch marked(int from, int count, int mark) {
        int[] blocks = IntStream.range(from, from + count).toArray();
        Page[] pages = Arrays.stream(blocks).mapToObj(this::page).toArray(Page[]::new);
        Arrays.stream(pages).forEach(page -> page.setPruneXid(mark));
        return Batch.ofPages(table, ForkType.MAIN, count <= Batch.MAX_ATOMIC_PAGES, blocks, pages);
    }

    static long append(WalWriter writer, Batch batch) throws IOException {
        return batch.encodeFor(writer).append();
    }

    /** Appends the whole table in atomic batches, and returns them. */
    List<Batch> appendTable(WalWriter writer, int pagesPerBatch, int mark) throws IOException {
        List<Batch> batches = new ArrayList<>();
        for (int from = 0; from < blocks(); from += pagesPerBatch) {
            batches.add(marked(from, Math.min(pagesPerBatch, blocks() - from), mark));
            append(writer, batches.getLast());
        }
        return batches;
    }

    long countMarked(int mark) {
        return IntStream.range(0, blocks())
                .filter(block -> page(block).pruneXid() == mark)
                .count();
    }

    ControlFile recover() {
        return recover(STORAGE);
    }

    ControlFile recover(Storage storage) {
        try (Redo redo = redo()) {
            ControlFile recovered = WalRecovery.redo(storage, data(), wal(), control, redo);
            redo.sync();
            return recovered;
        }
    }

    /** Hands the cluster back to PostgreSQL. */
    void lift(ControlFile finished) throws IOException {
        try (StorageFile file = STORAGE.open(data().resolve(ControlFile.PATH), true)) {
            file.write(MemorySegment.ofArray(finished.toSector()), 0);
        }
        Files.deleteIfExists(data().resolve(Fence.DIRECTORY).resolve(Bookmark.NAME));
        Files.delete(data().resolve(Fence.DIRECTORY));
    }

    /** Overwrites bytes that lie in one segment. */
    void overwrite(long lsn, byte[] bytes) throws IOException {
        try (StorageFile file = STORAGE.open(layout().segmentPath(lsn), true)) {
            file.write(MemorySegment.ofArray(bytes), layout().offsetInSegment(lsn));
        }
    }

    List<WalDump.Entry> dump(ControlFile finished) {
        return WalDump.between(cluster, control, finished);
    }

    private Redo redo() {
        return new Redo(STORAGE, control, this::path);
    }

    private Path path(RelFileLocator locator) {
        return data().resolve(locator.relativePath(control.version()));
    }

    static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        cluster.close();
    }
}
