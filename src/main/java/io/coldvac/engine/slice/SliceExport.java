package io.coldvac.engine.slice;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.archive.Attributes;
import io.coldvac.engine.archive.Compression;
import io.coldvac.engine.archive.TarWriter;
import io.coldvac.engine.archive.TreeWriter;
import io.coldvac.engine.archive.Trees;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.custody.Custody;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.SliceManifest;
import io.coldvac.engine.log.SliceLog;
import io.coldvac.engine.work.WorkControl;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.commons.io.function.IOSupplier;

/** Writes a slice. It reads each file once and changes nothing in the origin. */
public final class SliceExport {
    private final Storage storage;

    public SliceExport(Storage storage) {
        this.storage = storage;
    }

    /** Writes to a new or empty directory, or to a new archive if the name ends like one. A failure leaves nothing. */
    public SliceSummary toPath(SliceRequest request, Path target, WorkControl work) {
        Optional<Compression> compression = Compression.ofFileName(String.valueOf(target.getFileName()));
        try {
            boolean existed = Files.exists(target);
            if (existed && (compression.isPresent() || !Files.isDirectory(target) || Trees.hasContent(target))) {
                throw invalid(target + " exists already. Name a new archive, or a new or empty directory.");
            }
            if (target.toFile()
                    .getCanonicalFile()
                    .toPath()
                    .startsWith(request.origin().dataDirectory().toFile().getCanonicalPath())) {
                throw invalid(target + " lies inside the data directory. Write the slice somewhere else.");
            }
            if (compression.isPresent()) {
                return toFile(request, target, compression.get(), work);
            }
            try {
                return toArchive(request, () -> new DirectoryWriter(storage, target), work);
            } catch (IOException | RuntimeException e) {
                if (existed) {
                    Trees.deleteContent(target);
                } else {
                    Trees.delete(target);
                }
                throw e;
            }
        } catch (IOException e) {
            throw ColdvacException.io("write", target, e);
        }
    }

    private SliceSummary toFile(SliceRequest request, Path target, Compression compression, WorkControl work)
            throws IOException {
        Trees.createPrivate(requireNonNull(target.toAbsolutePath().getParent()));
        OutputStream out = Trees.newPrivateFile(target);
        try (out) {
            SliceSummary summary = toArchive(request, () -> new TarWriter(out, compression, Attributes.NONE), work);
            Trees.sync(target);
            return summary;
        } catch (IOException | RuntimeException e) {
            Files.delete(target);
            throw e;
        }
    }

    /** Asks for the writer only once the request is known to be good. */
    public SliceSummary toArchive(SliceRequest request, IOSupplier<TreeWriter> destination, WorkControl work)
            throws IOException {
        try (Custody custody = Custody.shared(storage, request.origin())) {
            Cluster cluster = custody.admit().cluster();
            List<Table> tables = select(cluster, request);
            Database database = tables.getFirst().database();
            SliceFiles lister = new SliceFiles(storage, cluster);
            Map<String, Path> files = lister.ofContext(database);
            files.putAll(lister.ofTables(tables));
            List<String> directories = directoriesOf(files.keySet());
            Path data = cluster.layout().dataDirectory();
            Path like = cluster.layout().inside(ControlFile.PATH);
            List<SliceManifest.Member> members = new ArrayList<>();
            try (TreeWriter out = destination.get()) {
                out.addDirectory("", data);
                // First, and the manifest last: a slice that is cut short is then known for one.
                add(out, SliceLog.FILE, SliceLog.empty(), like);
                for (String directory : directories) {
                    out.addDirectory(directory, data);
                }
                members.add(add(out, "postgresql.conf", lister.settings(), like));
                for (Map.Entry<String, Path> file : files.entrySet()) {
                    try (MemberStream content = new MemberStream(storage, file.getValue(), work)) {
                        out.addFile(file.getKey(), content.size(), content, file.getValue());
                        members.add(content.toMember(file.getKey()));
                    }
                }
                requireUnchanged(storage, cluster.layout(), cluster.control());
                Set<Integer> oids = tables.stream().map(Table::oid).collect(Collectors.toSet());
                add(
                        out,
                        SliceManifest.FILE,
                        new SliceManifest(cluster.control(), database.oid(), oids, directories, members).toBytes(),
                        like);
                out.finish();
            }
            return new SliceSummary(
                    database.name(),
                    tables.stream().map(Table::qualifiedName).toList(),
                    members.size(),
                    members.stream().mapToLong(SliceManifest.Member::bytes).sum());
        }
    }

    /** A reader raises no fence, so it ends by checking that no server has started under it. */
    public static void requireUnchanged(Storage storage, ClusterLayout layout, ControlFile admitted)
            throws IOException {
        if (!ControlFile.parse(storage.readBytes(layout.inside(ControlFile.PATH), ControlFile.FILE_BYTES))
                .equals(admitted)) {
            throw new ColdvacException(
                    ErrorCode.IMAGE_CHANGED,
                    "PostgreSQL ran on " + layout.dataDirectory()
                            + " while it was being copied. Stop it and try again.");
        }
    }

    private List<Table> select(Cluster cluster, SliceRequest request) {
        if (SliceLog.isKeptIn(storage, cluster.layout().dataDirectory())) {
            throw invalid("This is a slice already. Copy it whole, or cut a new one from its origin.");
        }
        if (request.tables().isEmpty()) {
            throw invalid("A slice needs a table. Name at least one.");
        }
        Selection selection = cluster.select(request.database(), request.tables(), true);
        if (!selection.failures().isEmpty()) {
            throw selection.failures().getFirst();
        }
        if (selection.tables().isEmpty()) {
            throw new ColdvacException(
                    ErrorCode.NOT_A_TABLE,
                    String.join(", ", request.tables()) + " has no heap to put into a slice. "
                            + String.join(" ", selection.warnings()));
        }
        for (Table table : selection.tables()) {
            if (table.isSystemCatalog()) {
                throw invalid(
                        table.qualifiedName() + " is a system catalog, which no slice can hold. Vacuum it in place.");
            }
            if (!table.database().equals(selection.tables().getFirst().database())) {
                throw invalid("The tables are in different databases, and a slice holds one. Name the database.");
            }
        }
        return selection.tables();
    }

    /** Each before those inside it. */
    private static List<String> directoriesOf(Set<String> files) {
        Set<String> directories = new TreeSet<>();
        Stream.concat(SliceFiles.STATUS_DIRECTORIES.stream(), files.stream().map(SliceFiles::parent))
                .flatMap(path -> Stream.iterate(path, above -> !above.isEmpty(), SliceFiles::parent))
                .forEach(directories::add);
        return List.copyOf(directories);
    }

    private static SliceManifest.Member add(TreeWriter out, String name, byte[] content, Path like) throws IOException {
        out.addFile(name, content.length, new ByteArrayInputStream(content), like);
        CRC32C crc = new CRC32C();
        crc.update(content);
        return new SliceManifest.Member(name, content.length, (int) crc.getValue());
    }

    private static ColdvacException invalid(String message) {
        return new ColdvacException(ErrorCode.INVALID_REQUEST, message);
    }
}
