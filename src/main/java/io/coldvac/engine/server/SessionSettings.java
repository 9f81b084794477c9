package io.coldvac.engine.server;

import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.PgVersion;
import java.util.HashMap;
import java.util.Map;

/**
 * What every session of an isolated server runs with. ALTER DATABASE and ALTER ROLE outrank a postmaster's command
 * line, but not what a client asks for as it connects. A single-user server ignores them.
 */
final class SessionSettings {
    private SessionSettings() {}

    /** @param readOnly keeps the cluster's functions from changing tables; our own statements run all the same */
    static Map<String, String> of(PgVersion version, boolean readOnly) {
        Map<String, String> settings = new HashMap<>();
        // Nothing of the cluster's choosing is loaded, fired or found before PostgreSQL's own.
        settings.put("session_preload_libraries", "");
        settings.put("local_preload_libraries", "");
        settings.put("search_path", "");
        settings.put("jit", "off");
        // Nothing keeps a statement from finishing.
        settings.put("statement_timeout", "0");
        settings.put("lock_timeout", "0");
        settings.put("idle_session_timeout", "0");
        settings.put("temp_file_limit", "-1");
        settings.put("vacuum_cost_delay", "0");
        settings.put("default_transaction_read_only", readOnly ? "on" : "off");
        if (readOnly) {
            // These scans, unlike a bitmap scan, mark the entries of dead rows in the index.
            settings.put("enable_indexscan", "off");
            settings.put("enable_indexonlyscan", "off");
        }
        settings.put("default_transaction_isolation", "read committed");
        settings.put("exit_on_error", "off");
        // Damage stays an error.
        settings.put("zero_damaged_pages", "off");
        settings.put("ignore_checksum_failure", "off");
        settings.put("track_counts", "on");
        // The shutdown makes everything durable at once.
        settings.put("synchronous_commit", "off");
        settings.put("client_encoding", "SQL_ASCII");
        settings.put("lc_messages", "C");
        if (version.has(Feature.LOGIN_TRIGGERS)) {
            settings.put("event_triggers", "off");
        }
        if (version.has(Feature.TRANSACTION_TIMEOUT)) {
            settings.put("transaction_timeout", "0");
        }
        return settings;
    }
}
