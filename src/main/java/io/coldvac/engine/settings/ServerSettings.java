package io.coldvac.engine.settings;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Feature;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * All the settings of an isolated server. It reads no file of the cluster's, which could name any directory, command
 * or library. But PostgreSQL's defaults lose data, so whatever preserves some is set here.
 */
public final class ServerSettings {
    private static final List<String> WAL_LEVELS = List.of("minimal", "replica", "logical");
    private static final int ROOM_FOR_SLOTS = 1024;

    private final Map<String, Object> values = new TreeMap<>();

    /** @param archives marks finished segments for the cluster's own archiver; none runs here */
    public ServerSettings(ControlFile control, Settings own, boolean archives) {
        set("config_file", "/dev/null");
        set("shared_preload_libraries", "");
        set("log_line_prefix", "");
        set("max_replication_slots", ROOM_FOR_SLOTS);
        if (control.version().has(Feature.ORIGIN_LIMIT)) {
            set("max_active_replication_origins", ROOM_FOR_SLOTS);
        }
        // An upload's tablespaces are directories in pg_tblspc.
        set("allow_in_place_tablespaces", true);
        // An archiver, a standby without a slot or the WAL summarizer may need any segment. The cluster's own server
        // knows which, and removes the others at its first checkpoint.
        set("wal_keep_size", Integer.MAX_VALUE);

        // A change to any of these would be logged, and would reach the cluster's standbys. The files may be ahead of
        // the control file, and then count where too little would erase timestamps or fail on slots and transactions.
        int level = Math.max(
                Math.clamp(control.walLevel(), 0, WAL_LEVELS.size() - 1),
                WAL_LEVELS.indexOf(own.text("wal_level").orElse("").toLowerCase(Locale.ROOT)));
        set("wal_level", WAL_LEVELS.get(level));
        set("archive_mode", archives && level > 0);
        set("track_commit_timestamp", control.tracksCommitTimestamps() || own.bool("track_commit_timestamp", false));
        set(
                "max_prepared_transactions",
                Math.max(control.maxPreparedTransactions(), own.integer("max_prepared_transactions", 0)));
        set("max_connections", control.maxConnections());
        set("max_worker_processes", control.maxWorkerProcesses());
        set("max_wal_senders", control.maxWalSenders());
        set("max_locks_per_transaction", control.maxLocksPerTransaction());
        set("wal_log_hints", control.logsHints());
    }

    public void set(String name, Object value) {
        values.put(name, value);
    }

    public List<String> arguments() {
        return values.entrySet().stream()
                .flatMap(setting -> Stream.of("-c", setting.getKey() + "=" + setting.getValue()))
                .toList();
    }
}
