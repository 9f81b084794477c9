package io.coldvac.cli.process;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.hnsw.HnswPage;
import io.coldvac.engine.layout.ClusterLocation;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The optimising compiler costs a short job more than it saves, and a long one cannot do without it. A JVM cannot turn
 * it on later. So the launcher starts a command without it, and one that finds a large cluster starts over with it,
 * before it has touched anything.
 */
public final class CompilerChoice {
    /** The launcher sets it to the size in bytes from which a cluster is large. */
    private static final String LARGE = "launcher.large";

    /** And this to the flags that then take the place of that property. */
    private static final String LARGE_FLAGS = "launcher.large.flags";

    /** Of many more files than this, a sample stands for the rest. Among fewer, one large table would skew it. */
    private static final int SAMPLES = 1024;

    /** Each of a relation's files but the last is full. */
    private static final long SEGMENT_BYTES = 1L << 30;

    /** The repair of an HNSW index works out distances, so the optimising compiler and SIMD pay much sooner. */
    private static final int GRAPH_WEIGHT = 64;

    /** Smaller files are not opened. */
    private static final long LEAST_GRAPH_BYTES = 4 << 20;

    private CompilerChoice() {}

    public static void fitTo(ClusterLocation location) {
        Long large = Long.getLong(LARGE);
        if (large != null && estimateBytes(location) >= large) {
            String[] flags = System.getProperty(LARGE_FLAGS, "").split(" ", -1);
            Restart.withArguments(word -> word.startsWith("-D" + LARGE + "=") ? Stream.of(flags) : Stream.of(word));
        }
    }

    /** What cannot be read counts as empty: admission reports it. */
    static long estimateBytes(ClusterLocation location) {
        File data = location.dataDirectory().toFile();
        List<File> tablespaces = new ArrayList<>(children(new File(data, "pg_tblspc")));
        location.links().values().forEach(place -> tablespaces.add(place.toFile()));
        List<File> databases = new ArrayList<>(children(new File(data, "base")));
        for (File tablespace : tablespaces) {
            children(tablespace).forEach(version -> databases.addAll(children(version)));
        }
        return databases.stream().mapToLong(CompilerChoice::databaseBytes).sum();
    }

    private static long databaseBytes(File database) {
        List<File> files = children(database);
        int stride = Math.max(1, files.size() / SAMPLES);
        long sampled = 0;
        long fullSegments = 0;
        for (int i = 0; i < files.size(); i++) {
            // A sample could miss one large table among thousands of small ones, but its files' names give it away.
            if (isLaterSegment(files.get(i))) {
                fullSegments++;
            } else if (i % stride == 0) {
                sampled += weight(files.get(i)) * stride;
            }
        }
        return Math.max(sampled, fullSegments * SEGMENT_BYTES);
    }

    private static long weight(File file) {
        long bytes = file.length();
        return bytes >= LEAST_GRAPH_BYTES && isGraph(file) ? GRAPH_WEIGHT * bytes : bytes;
    }

    private static boolean isGraph(File file) {
        Page first = Page.allocate();
        try (FileChannel channel = FileChannel.open(file.toPath())) {
            channel.read(first.bytes().asByteBuffer());
            return HnswPage.PAGES.isMetapage(first);
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean isLaterSegment(File file) {
        String name = file.getName();
        return name.contains(".") && Character.isDigit(name.charAt(0)) && file.length() > 0;
    }

    private static List<File> children(File directory) {
        File[] children = directory.listFiles();
        return children == null ? List.of() : List.of(children);
    }
}
