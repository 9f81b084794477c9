package io.coldvac.engine.custody;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.settings.Settings;
import io.coldvac.engine.xact.ReplicationSlot;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Looks for traces of standbys, archives and backups, all of which a job without WAL stops. Finding none proves
 * nothing: a standby without a slot leaves no trace. No sign quotes a command or an address, which may hold a secret.
 */
final class ReplicationSigns {
    private static final int MAX_FILE_BYTES = 4 << 20;
    /** What initdb writes: any user, from this machine only. */
    private static final Pattern STOCK_RULE = Pattern.compile(
            "(local\\s+replication\\s+all|host\\s+replication\\s+all\\s+(127\\.0\\.0\\.1/32|::1/128))\\s.*");

    private static final Pattern REPLICATION_RULE = Pattern.compile("(local|host\\w*)\\s+(\\S+,)?replication[,\\s].*");

    /** Also a line that brings in another file, or goes on in the next. */
    private static final Pattern MAY_ADMIT = Pattern.compile("[^#]*(replication|include|[@\\\\])");

    private final Storage storage;
    private final Cluster cluster;
    private final List<String> signs = new ArrayList<>();

    private ReplicationSigns(Storage storage, Cluster cluster) {
        this.storage = storage;
        this.cluster = cluster;
    }

    /** Each sign as a clause without a full stop. */
    static List<String> find(Storage storage, Cluster cluster) {
        ReplicationSigns search = new ReplicationSigns(storage, cluster);
        search.inSlots();
        search.inSettings();
        search.inWalDirectory();
        search.inAccessRules();
        return List.copyOf(search.signs);
    }

    /** From where pg_hba.conf may let a standby in. */
    enum Reach {
        NOWHERE,
        THIS_MACHINE,
        ANYWHERE
    }

    /** Rules that are out of sight may admit anyone. */
    static Reach reach(Storage storage, Cluster cluster) {
        String rules = new ReplicationSigns(storage, cluster).text("pg_hba.conf");
        Settings settings = cluster.settings();
        if (rules.isEmpty()
                || !settings.isKnown("hba_file")
                || settings.text("hba_file").isPresent()) {
            return Reach.ANYWHERE;
        }
        List<String> admitting = rules.lines()
                .map(String::strip)
                .filter(line -> MAY_ADMIT.matcher(line).lookingAt())
                .toList();
        if (admitting.isEmpty()) {
            return Reach.NOWHERE;
        }
        return admitting.stream().allMatch(STOCK_RULE.asMatchPredicate()) ? Reach.THIS_MACHINE : Reach.ANYWHERE;
    }

    private void inSlots() {
        for (ReplicationSlot slot : cluster.horizon().slots()) {
            if (!slot.logical()) {
                signs.add("physical replication slot " + slot.name() + " exists");
            }
        }
    }

    private void inSettings() {
        Settings settings = cluster.settings();
        if (settings.bool("archive_mode", false)
                || settings.text("archive_mode").orElse("").equalsIgnoreCase("always")) {
            signs.add("archive_mode is on");
        }
        if (settings.bool("summarize_wal", false)) {
            signs.add("summarize_wal is on, for incremental backups");
        }
        for (String name : List.of("synchronous_standby_names", "synchronized_standby_slots", "primary_conninfo")) {
            if (!settings.text(name).orElse("").isBlank()) {
                signs.add(name + " is set");
            }
        }
        if (settings.text("wal_keep_size").orElse("").matches(".*[1-9].*")) {
            signs.add("wal_keep_size keeps WAL for standbys");
        }
    }

    private void inWalDirectory() {
        Path wal = cluster.layout().walDirectory();
        count(wal.resolve("archive_status"), ".done", "pg_wal/archive_status marks files as archived");
        count(wal.resolve("archive_status"), ".ready", "pg_wal/archive_status marks files as ready for archiving");
        count(wal.resolve("summaries"), ".summary", "pg_wal/summaries holds summaries for incremental backups");
        count(wal, ".backup", "pg_wal holds histories of base backups");
    }

    /** A timeline's history stays for good after any promotion or restore, and so does its status. */
    private void count(Path directory, String ending, String sign) {
        try {
            if (is(FileStatus.Type.DIRECTORY, directory)) {
                long files = storage.list(directory).stream()
                        .filter(name -> name.endsWith(ending) && !name.contains(".history"))
                        .count();
                if (files > 0) {
                    signs.add(sign + " (" + files + " " + ending + ")");
                }
            }
        } catch (IOException e) {
            throw ColdvacException.io("list", directory, e);
        }
    }

    private void inAccessRules() {
        List<String> lines = text("pg_hba.conf").lines().map(String::strip).toList();
        String numbers = IntStream.range(0, lines.size())
                .filter(i -> REPLICATION_RULE.matcher(lines.get(i)).matches()
                        && !STOCK_RULE.matcher(lines.get(i)).matches())
                .mapToObj(i -> String.valueOf(i + 1))
                .collect(Collectors.joining(", "));
        if (!numbers.isEmpty()) {
            signs.add("pg_hba.conf admits replication connections (line " + numbers + ")");
        }
    }

    /** Empty if the data directory has no such regular file. */
    private String text(String name) {
        Path file = cluster.layout().dataDirectory().resolve(name);
        try {
            return is(FileStatus.Type.FILE, file)
                    ? new String(storage.readBytes(file, MAX_FILE_BYTES), StandardCharsets.UTF_8)
                    : "";
        } catch (IOException e) {
            throw ColdvacException.io("read", file, e);
        }
    }

    private boolean is(FileStatus.Type type, Path path) throws IOException {
        return storage.status(path).filter(status -> status.type() == type).isPresent();
    }
}
