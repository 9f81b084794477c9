package io.coldvac.engine.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a base backup says of itself.
 *
 * @param lsn where its replay has to begin
 * @param segment the file that holds that place
 */
public record BackupLabel(long lsn, String segment, boolean incremental) {
    private static final int MAX_BYTES = 8192;
    private static final Pattern START =
            Pattern.compile("START WAL LOCATION: (\\p{XDigit}{1,8})/(\\p{XDigit}{1,8}) \\(file (\\p{XDigit}{24})\\)");

    /** Empty for a data directory that is no base backup. */
    public static Optional<BackupLabel> read(Path dataDirectory) throws IOException {
        Path file = dataDirectory.resolve("backup_label");
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        try (InputStream in = Files.newInputStream(file)) {
            String text = new String(in.readNBytes(MAX_BYTES), ISO_8859_1);
            Matcher start = START.matcher(text);
            if (!start.find()) {
                return Optional.empty();
            }
            long lsn = Long.parseLong(requireNonNull(start.group(1)), 16) << Integer.SIZE
                    | Long.parseLong(requireNonNull(start.group(2)), 16);
            return Optional.of(
                    new BackupLabel(lsn, requireNonNull(start.group(3)), text.contains("INCREMENTAL FROM LSN")));
        }
    }
}
