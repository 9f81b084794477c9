package io.coldvac.service.job.store;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.service.job.disk.StorePath;
import io.coldvac.service.job.disk.StoreRoom;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;

/** Where the job store is: where {@code spring.datasource.url} says, or else in an H2 file under coldvac's home. */
public final class StoreLocation implements JdbcConnectionDetails {
    // WRITE_DELAY=0: by default H2 would lose the last second of commits to a kill -9.
    // QUERY_CACHE_SIZE: by default it would keep only 8 statements parsed, and a job uses more.
    private static final String H2_SETTINGS =
            ";MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE;DB_CLOSE_ON_EXIT=FALSE;WRITE_DELAY=0;QUERY_CACHE_SIZE=64";

    private final String url;
    private final @Nullable String username;
    private final @Nullable String password;
    private final StoreRoom room;

    private StoreLocation(String url, @Nullable String username, @Nullable String password, StoreRoom room) {
        this.room = room;
        this.url = url;
        this.username = username;
        this.password = password;
    }

    static StoreLocation at(String url, @Nullable String username, @Nullable String password) {
        if (!url.startsWith("jdbc:postgresql:")) {
            throw new ColdvacException(
                    ErrorCode.INVALID_OPTION,
                    "spring.datasource.url must have the form "
                            + "jdbc:postgresql://HOST:PORT/DATABASE. Leave it out for the embedded job store.");
        }
        // The driver would wait for ever on a connection whose server has vanished, and the leases with it.
        String timeout = url.contains("socketTimeout=") ? "" : (url.contains("?") ? "&" : "?") + "socketTimeout=30";
        return new StoreLocation(url + timeout, username, password, StoreRoom.UNLIMITED);
    }

    static StoreLocation under(Path home) {
        Path directory = home.toAbsolutePath().resolve("jobs");
        if (directory.toString().contains(";")) {
            throw new ColdvacException(
                    ErrorCode.INVALID_OPTION,
                    "coldvac.home (" + home
                            + ") has a semicolon in its path, which the embedded job store cannot open. Choose another home.");
        }
        try {
            Files.createDirectories(directory);
        } catch (IOException e) {
            throw new ColdvacException(
                    ErrorCode.IO_ERROR,
                    "Cannot create " + directory + ". Set coldvac.home to a directory that this user can write.",
                    e);
        }
        Path file = directory.resolve("store.mv.db");
        StoreRoom room = StoreRoom.around(file);
        EmbeddedStoreRepair.run(file);
        return new StoreLocation(
                "jdbc:h2:file:" + StorePath.nameOf(directory.resolve("store")) + H2_SETTINGS, "coldvac", "", room);
    }

    StoreRoom room() {
        return room;
    }

    /** Whether other replicas can use the store. H2 locks its file, so with H2 this process is the only one. */
    public boolean isShared() {
        return !url.startsWith("jdbc:h2:");
    }

    @Override
    public String getJdbcUrl() {
        return url;
    }

    @Override
    public @Nullable String getUsername() {
        return username;
    }

    @Override
    public @Nullable String getPassword() {
        return password;
    }
}
