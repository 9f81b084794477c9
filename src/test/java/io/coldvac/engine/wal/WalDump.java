package io.coldvac.engine.wal;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Lsns;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job's records as pg_waldump reads them. */
final class WalDump {
    private static final Pattern LINE =
            Pattern.compile("rmgr: (\\S+) .*?tx: +(\\d+), lsn: (\\w+)/(\\w+), prev \\S+ desc: (\\S+) ?(.*)");

    /** The kind is the resource manager and the record's name, such as {@code XLOG/FPI}. */
    record Entry(String kind, long xid, long lsn, String details) {}

    private WalDump() {}

    static ControlFile control(TestCluster cluster) {
        return ControlFile.parse(WalRig.read(cluster.dataDirectory().resolve(ControlFile.PATH)));
    }

    /** All that follows one checkpoint, through the other. Fails unless pg_waldump accepts every record. */
    static List<Entry> between(TestCluster cluster, ControlFile before, ControlFile after) {
        Path wal = cluster.dataDirectory().resolve("pg_wal");
        String start = Lsns.format(before.checkpointLsn());
        String end =
                Lsns.format(ShutdownCheckpoint.read(WalRig.STORAGE, wal, after).endLsn());
        String dump = cluster.postgres().has("pg_waldump")
                ? cluster.tool("pg_waldump", "-p", wal, "-t", before.timeline(), "-s", start, "-e", end)
                : inspect(cluster, after, start, end);
        List<Entry> entries = dump.lines().skip(1).map(WalDump::parse).toList();
        assertThat(entries.getLast().kind()).isEqualTo("XLOG/CHECKPOINT_SHUTDOWN");
        assertThat(entries.getLast().lsn()).isEqualTo(after.checkpointLsn());
        return entries;
    }

    /** The lines of pg_waldump, from pg_walinspect on a copy. */
    private static String inspect(TestCluster cluster, ControlFile control, String start, String end) {
        try (TestCluster copy = cluster.copy().configure("archive_mode = off")) {
            Files.write(copy.dataDirectory().resolve(ControlFile.PATH), control.toSector(), StandardOpenOption.WRITE);
            return copy.start().sql("""
                    create extension pg_walinspect;
                    select concat('rmgr: ', resource_manager, ' tx: ', xid, ', lsn: ', start_lsn, ', prev ', prev_lsn,
                        ' desc: ', record_type, ' ', description, ' ', block_ref)
                    from pg_get_wal_records_info('%s', '%s')""".formatted(start, end));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Entry parse(String line) {
        Matcher match = LINE.matcher(line);
        assertThat(match.matches()).as(line).isTrue();
        long lsn = Long.parseLong(requireNonNull(match.group(3)), 16) << 32
                | Long.parseLong(requireNonNull(match.group(4)), 16);
        return new Entry(
                match.group(1) + "/" + match.group(5),
                Long.parseLong(requireNonNull(match.group(2))),
                lsn,
                requireNonNull(match.group(6)));
    }
}
