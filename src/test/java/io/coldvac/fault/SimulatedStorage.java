package io.coldvac.fault;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.OpenFileSystem;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.engine.layout.ClusterLocation;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.NotLinkException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A file system in memory that knows what has been synced, and so what a crash could leave. It has no links. */
public final class SimulatedStorage implements Storage {
    /** No such directory exists, so engine code that goes round the storage fails. */
    public static final Path DATA_DIRECTORY = Path.of("/simulated/data");

    public static final ClusterLocation LOCATION = ClusterLocation.of(DATA_DIRECTORY);

    private static final long CAPACITY_BYTES = 512L << 20;

    private final DirectoryNode root;
    private final Set<Closeable> handles = Collections.newSetFromMap(new IdentityHashMap<>());
    private SplittableRandom random = new SplittableRandom(0);
    private Operation.Observer observer = _ -> {};
    private boolean inMemory = true;
    private long freeBytes = CAPACITY_BYTES;
    private int sharedLocks;
    private boolean exclusiveLock;
    private Semaphore spareDescriptors = new Semaphore(1000);

    private SimulatedStorage(DirectoryNode root) {
        this.root = root;
    }

    /** Holds a copy of a real data directory, all of it durable. */
    public static SimulatedStorage load(Path dataDirectory) {
        Node node = loadNode(dataDirectory);
        for (Path path = DATA_DIRECTORY; path.getFileName() != null; path = Objects.requireNonNull(path.getParent())) {
            DirectoryNode parent = new DirectoryNode();
            parent.change(Map.of(name(path), Optional.of(node)));
            node = parent;
        }
        node.syncAll();
        return new SimulatedStorage((DirectoryNode) node);
    }

    private static Node loadNode(Path path) {
        try {
            if (!Files.isDirectory(path)) {
                return new FileNode(Content.EMPTY.write(0, Files.readAllBytes(path)));
            }
            DirectoryNode directory = new DirectoryNode();
            for (String name : new FileStorage().list(path)) {
                directory.change(Map.of(name, Optional.of(loadNode(path.resolve(name)))));
            }
            return directory;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes the data directory out, as readers see it. */
    synchronized void save(Path target) throws IOException {
        save(existing(DATA_DIRECTORY), target);
    }

    private static void save(Node node, Path target) throws IOException {
        switch (node) {
            case FileNode file -> Files.write(target, file.content().toArray());
            case DirectoryNode directory -> {
                Files.createDirectory(
                        target, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
                for (Map.Entry<String, Node> entry : directory.entries().entrySet()) {
                    save(entry.getValue(), target.resolve(entry.getKey()));
                }
            }
        }
    }

    /** What kill -9 would leave at this moment: the same cache, with no locks, handles or faults. */
    public synchronized SimulatedStorage copy() {
        return new SimulatedStorage(root.copy());
    }

    /** What a power cut would leave at this moment. */
    SimulatedStorage afterPowerCut(Loss loss, RandomGenerator chance) {
        SimulatedStorage copy = copy();
        copy.root.cutPower(loss, chance);
        return copy;
    }

    /** {@code seed} decides how much of a failing write or fsync takes effect. */
    synchronized SimulatedStorage observe(long seed, Operation.Observer newObserver) {
        random = new SplittableRandom(seed);
        observer = newObserver;
        return this;
    }

    /** With false the engine commits on threads of its own, as it does on a disk. */
    synchronized SimulatedStorage inMemory(boolean value) {
        inMemory = value;
        return this;
    }

    /** From now on each store has only its own few descriptors. */
    synchronized SimulatedStorage withoutSpareDescriptors() {
        spareDescriptors = new Semaphore(0);
        return this;
    }

    /** From now on there is only the room that removals and truncations free. */
    synchronized void fill() {
        freeBytes = 0;
    }

    /** The files and locks that have not been closed. */
    synchronized List<String> openHandles() {
        return handles.stream().map(Object::toString).toList();
    }

    /** A file's bytes, by its path in the data directory. */
    public synchronized byte[] bytes(String file) {
        return content(file).orElseThrow().toArray();
    }

    synchronized Optional<Content> content(String file) {
        return find(DATA_DIRECTORY.resolve(file)) instanceof FileNode node
                ? Optional.of(node.content())
                : Optional.empty();
    }

    /** Changes a file behind the engine's back, durably. An empty result removes it. */
    synchronized void tamper(String file, UnaryOperator<Optional<Content>> change) {
        Path path = DATA_DIRECTORY.resolve(file);
        DirectoryNode directory =
                (DirectoryNode) Objects.requireNonNull(find(Objects.requireNonNull(path.getParent())));
        directory.change(Map.of(name(path), change.apply(content(file)).map(FileNode::new)));
        directory.sync();
    }

    /** Creates or replaces a file. */
    public void put(String file, byte[] bytes) {
        tamper(file, _ -> Optional.of(Content.EMPTY.write(0, bytes)));
    }

    public void remove(String file) {
        tamper(file, _ -> Optional.empty());
    }

    /** Edits a page and gives it a good checksum, so that only its structure can give it away. */
    public void editPage(String file, int block, Consumer<Page> edit) {
        tamper(file, found -> {
            Content content = found.orElseThrow();
            Page page = Page.allocate();
            content.read(page.bytes(), (long) block * Page.BYTES);
            edit.accept(page);
            if (!page.isNew()) {
                page.setChecksum(PageChecksum.compute(page, block));
            }
            return Optional.of(
                    content.write((long) block * Page.BYTES, page.bytes().toArray(ValueLayout.JAVA_BYTE)));
        });
    }

    @Override
    public synchronized StorageFile open(Path file, boolean writable) throws IOException {
        begin(Operation.Kind.READ, file);
        if (!(existing(file) instanceof FileNode node)) {
            throw new IOException("it is not a regular file");
        }
        return new Handle(file, node, writable);
    }

    @Override
    public synchronized StorageFile create(Path file, Path like) throws IOException {
        existing(like);
        FileNode node = new FileNode(Content.EMPTY);
        link(file, node);
        return new Handle(file, node, true);
    }

    @Override
    public synchronized void createDirectory(Path directory) throws IOException {
        link(directory, new DirectoryNode());
    }

    private void link(Path path, Node node) throws IOException {
        begin(Operation.Kind.NAME, path);
        if (find(path) != null) {
            throw new FileAlreadyExistsException(path.toString());
        }
        if (freeBytes == 0) {
            throw noSpace();
        }
        parent(path).change(Map.of(name(path), Optional.of(node)));
    }

    @Override
    public synchronized Optional<FileStatus> status(Path path) throws IOException {
        begin(Operation.Kind.READ, path);
        return Optional.ofNullable(find(path))
                .map(node -> node instanceof FileNode file
                        ? new FileStatus(FileStatus.Type.FILE, file.content().size(), 1)
                        : new FileStatus(FileStatus.Type.DIRECTORY, 0, 2));
    }

    @Override
    public synchronized List<String> list(Path directory) throws IOException {
        begin(Operation.Kind.READ, directory);
        return List.copyOf(directory(directory).entries().keySet());
    }

    @Override
    public Path readLink(Path link) throws IOException {
        throw new NotLinkException(link.toString());
    }

    @Override
    public synchronized Path realPath(Path path) throws IOException {
        existing(path);
        return path.normalize();
    }

    @Override
    public synchronized void delete(Path path) throws IOException {
        begin(Operation.Kind.NAME, path);
        Node node = find(path);
        if (node instanceof DirectoryNode directory && !directory.entries().isEmpty()) {
            throw new DirectoryNotEmptyException(path.toString());
        }
        if (node != null) {
            freeBytes += node instanceof FileNode file ? file.content().allocatedBytes() : 0;
            parent(path).change(Map.of(name(path), Optional.empty()));
        }
    }

    @Override
    public synchronized void rename(Path from, Path to) throws IOException {
        begin(Operation.Kind.NAME, to);
        Optional<Node> node = Optional.of(existing(from));
        if (parent(from).equals(parent(to))) {
            parent(to).change(Map.of(name(from), Optional.empty(), name(to), node));
        } else {
            parent(to).change(Map.of(name(to), node));
            parent(from).change(Map.of(name(from), Optional.empty()));
        }
    }

    @Override
    public synchronized void syncDirectory(Path directory) throws IOException {
        begin(Operation.Kind.SYNC, directory);
        directory(directory).sync();
    }

    @Override
    public Optional<OpenFileSystem> openFileSystem(Path directory) {
        return Optional.of(new OpenFileSystem(0, () -> syncAll(directory), () -> {}));
    }

    private synchronized void syncAll(Path directory) throws IOException {
        begin(Operation.Kind.SYNC, directory);
        root.syncAll();
    }

    @Override
    public synchronized long usableBytes(Path directory) {
        return freeBytes;
    }

    @Override
    public synchronized boolean isInMemory(Path directory) {
        return inMemory;
    }

    @Override
    public synchronized Semaphore spareDescriptors() {
        return spareDescriptors;
    }

    @Override
    public synchronized Optional<Closeable> tryLock(Path file, boolean exclusive) throws IOException {
        existing(file);
        return exclusiveLock || (exclusive && sharedLocks > 0) ? Optional.empty() : Optional.of(new Lock(exclusive));
    }

    private void begin(Operation.Kind kind, Path path) throws IOException {
        observer.before(new Operation(kind, path));
    }

    private static IOException noSpace() {
        return new IOException("No space left on device");
    }

    private @Nullable Node find(Path path) {
        Node node = root;
        for (Path name : path.normalize()) {
            node = node instanceof DirectoryNode directory ? directory.entries().get(name.toString()) : null;
        }
        return node;
    }

    private Node existing(Path path) throws NoSuchFileException {
        Node node = find(path);
        if (node == null) {
            throw new NoSuchFileException(path.toString());
        }
        return node;
    }

    private DirectoryNode directory(Path path) throws IOException {
        if (existing(path) instanceof DirectoryNode directory) {
            return directory;
        }
        throw new NotDirectoryException(path.toString());
    }

    private DirectoryNode parent(Path path) throws IOException {
        return directory(Objects.requireNonNull(path.getParent()));
    }

    private static String name(Path path) {
        return String.valueOf(path.getFileName());
    }

    private final class Lock implements Closeable {
        private final boolean exclusive;

        Lock(boolean exclusive) {
            this.exclusive = exclusive;
            exclusiveLock = exclusive;
            sharedLocks += exclusive ? 0 : 1;
            handles.add(this);
        }

        @Override
        public void close() {
            synchronized (SimulatedStorage.this) {
                if (handles.remove(this)) {
                    exclusiveLock = false;
                    sharedLocks -= exclusive ? 0 : 1;
                }
            }
        }

        @Override
        public String toString() {
            return "the directory lock";
        }
    }

    private final class Handle implements StorageFile {
        private final Path path;
        private final FileNode node;
        private final boolean writable;

        Handle(Path path, FileNode node, boolean writable) {
            this.path = path;
            this.node = node;
            this.writable = writable;
            handles.add(this);
        }

        private void start(Operation.Kind kind) throws IOException {
            if (!handles.contains(this) || (kind == Operation.Kind.WRITE && !writable)) {
                throw new IllegalStateException(kind + " on " + path + ", which is closed or read-only");
            }
            begin(kind, path);
        }

        @Override
        public long size() {
            synchronized (SimulatedStorage.this) {
                return node.content().size();
            }
        }

        @Override
        public void read(MemorySegment target, long position) throws IOException {
            Content content;
            synchronized (SimulatedStorage.this) {
                start(Operation.Kind.READ);
                content = node.content();
            }
            if (position + target.byteSize() > content.size()) {
                throw new EOFException("the file ends at byte " + content.size());
            }
            content.read(target, position);
        }

        @Override
        public void write(MemorySegment source, long position) throws IOException {
            byte[] bytes = source.toArray(ValueLayout.JAVA_BYTE);
            synchronized (SimulatedStorage.this) {
                try {
                    start(Operation.Kind.WRITE);
                } catch (IOException e) {
                    int sectors = random.nextInt(bytes.length / FileNode.SECTOR_BYTES + 1);
                    writeWhatFits(position, Arrays.copyOf(bytes, sectors * FileNode.SECTOR_BYTES));
                    throw e;
                }
                if (!writeWhatFits(position, bytes)) {
                    throw noSpace();
                }
            }
        }

        private boolean writeWhatFits(long position, byte[] bytes) {
            long end = position + bytes.length <= CAPACITY_BYTES ? position + bytes.length : position;
            while (end > position && node.content().unallocatedBytes(position, end - position) > freeBytes) {
                end = (end - 1) / Content.BLOCK_BYTES * Content.BLOCK_BYTES;
            }
            if (end > position) {
                freeBytes -= node.content().unallocatedBytes(position, end - position);
                node.write(
                        position,
                        end - position == bytes.length ? bytes : Arrays.copyOf(bytes, (int) (end - position)));
            }
            return end - position == bytes.length;
        }

        @Override
        public void setLength(long length) throws IOException {
            synchronized (SimulatedStorage.this) {
                start(Operation.Kind.WRITE);
                if (length > node.content().size() && (freeBytes == 0 || length > CAPACITY_BYTES)) {
                    throw noSpace();
                }
                long allocated = node.content().allocatedBytes();
                node.setLength(length);
                freeBytes += allocated - node.content().allocatedBytes();
            }
        }

        @Override
        public void sync() throws IOException {
            synchronized (SimulatedStorage.this) {
                try {
                    start(Operation.Kind.SYNC);
                } catch (IOException e) {
                    node.failSync(random);
                    throw e;
                }
                node.syncAll();
            }
        }

        @Override
        public void close() {
            synchronized (SimulatedStorage.this) {
                handles.remove(this);
            }
        }

        @Override
        public String toString() {
            return path.toString();
        }
    }
}
