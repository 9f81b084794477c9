package io.coldvac.engine.layout;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.log.SliceLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * What a slice was made of. In a whole cluster an absent file can mean that there is nothing to tell: no prepared
 * transaction, no slot, no further segment. In a slice it may have been lost on the way, and only this list shows it.
 *
 * <p>The file is ASCII, a keyword and its values on each line, and ends with a CRC-32C of all before.
 *
 * @param origin the control file of the cluster that it was cut from
 * @param database the OID of its one database
 * @param tables the OIDs of the tables that it holds, TOAST tables included
 */
public record SliceManifest(
        ControlFile origin, int database, Set<Integer> tables, List<String> directories, List<Member> files) {
    public static final String FILE = "coldvac_slice";

    private static final String HEADING = "coldvac slice ";
    private static final int VERSION = 1;
    private static final int MAX_BYTES = 16 << 20;
    private static final Pattern STEP = Pattern.compile("\\w[\\w.]*");
    private static final Pattern MAP_FORK = Pattern.compile(".*/\\d+_(vm|fsm)(\\.\\d+)?");
    private static final Pattern MAIN_FORK = Pattern.compile("(.*/\\d+)(?:\\.(\\d{1,9}))?");

    /** A file as it was when the slice was made, with its CRC-32C. */
    public record Member(String path, long bytes, int crc) {}

    public SliceManifest {
        tables = Set.copyOf(tables);
        directories = List.copyOf(directories);
        files = List.copyOf(files);
    }

    /** Empty for a whole cluster. */
    public static Optional<SliceManifest> read(Storage storage, Path dataDirectory) {
        Path file = dataDirectory.resolve(FILE);
        try {
            if (storage.status(file).isPresent()) {
                return Optional.of(parse(new String(storage.readBytes(file, MAX_BYTES), US_ASCII)));
            }
        } catch (IOException e) {
            throw ColdvacException.io("read", file, e);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw incomplete(FILE, "is damaged");
        }
        if (SliceLog.isKeptIn(storage, dataDirectory)) {
            throw incomplete(FILE, "is missing");
        }
        return Optional.empty();
    }

    private static SliceManifest parse(String text) {
        List<String> lines = text.lines().toList();
        int version = Integer.parseInt(lines.get(0).substring(HEADING.length()));
        if (version > VERSION) {
            throw new ColdvacException(
                    ErrorCode.UNSUPPORTED_FORMAT,
                    "The slice's manifest " + FILE + " has format version " + version
                            + ", which a later coldvac wrote. Use that release.");
        }
        if (!text.equals(withCrc(text.substring(0, text.lastIndexOf("\ncrc ") + 1)))) {
            throw new IllegalArgumentException();
        }
        List<Member> files = values(lines, "file")
                .map(value -> value.split(" ", 3))
                .map(field ->
                        new Member(checkPath(field[2]), Long.parseLong(field[0]), HexFormat.fromHexDigits(field[1])))
                .toList();
        return new SliceManifest(
                ControlFile.parse(HexFormat.of()
                        .parseHex(values(lines, "control").toList().get(0))),
                Integer.parseUnsignedInt(values(lines, "database").toList().get(0)),
                values(lines, "table").map(Integer::parseUnsignedInt).collect(Collectors.toSet()),
                values(lines, "directory").map(SliceManifest::checkPath).toList(),
                files);
    }

    private static Stream<String> values(List<String> lines, String keyword) {
        return lines.stream()
                .filter(line -> line.startsWith(keyword + " "))
                .map(line -> line.substring(keyword.length() + 1));
    }

    private static String checkPath(String path) {
        if (!Arrays.stream(path.split("/", -1)).allMatch(STEP.asMatchPredicate())) {
            throw new IllegalArgumentException();
        }
        return path;
    }

    public byte[] toBytes() {
        HexFormat hex = HexFormat.of();
        StringJoiner lines = new StringJoiner("\n", "", "\n")
                .add(HEADING + VERSION)
                .add("control " + hex.formatHex(origin.toSector()))
                .add("database " + Integer.toUnsignedString(database));
        tables.stream().sorted().forEach(oid -> lines.add("table " + Integer.toUnsignedString(oid)));
        directories.forEach(path -> lines.add("directory " + path));
        files.forEach(
                file -> lines.add("file " + file.bytes() + " " + hex.toHexDigits(file.crc()) + " " + file.path()));
        return withCrc(lines.toString()).getBytes(US_ASCII);
    }

    private static String withCrc(String body) {
        CRC32C crc = new CRC32C();
        crc.update(body.getBytes(US_ASCII));
        return body + "crc " + HexFormat.of().toHexDigits((int) crc.getValue()) + "\n";
    }

    /** Demands every directory and file, each of the size that it had or that the slice's own jobs have given it. */
    public void checkComplete(Storage storage, Path dataDirectory, ControlFile control) {
        if (!control.equals(origin)) {
            throw incomplete(ControlFile.PATH, "is not the one that the slice was made with");
        }
        directories.forEach(path -> require(storage, dataDirectory, path, FileStatus.Type.DIRECTORY));
        require(storage, dataDirectory, SliceLog.FILE, FileStatus.Type.FILE);
        Map<String, Integer> truncations = new HashMap<>();
        SliceLog.truncations(storage, dataDirectory)
                .forEach((locator, blocks) -> truncations.put(locator.relativePath(origin.version()), blocks));
        for (Member file : files) {
            long found = require(storage, dataDirectory, file.path(), FileStatus.Type.FILE)
                    .size();
            long expected = expectedBytes(file, truncations);
            if (MAP_FORK.matcher(file.path()).matches() ? found < expected : found != expected) {
                throw incomplete(file.path(), "has " + found + " bytes and should have " + expected);
            }
        }
    }

    private long expectedBytes(Member file, Map<String, Integer> truncations) {
        Matcher fork = MAIN_FORK.matcher(file.path());
        Integer blocks = fork.matches() ? truncations.get(fork.group(1)) : null;
        if (blocks == null) {
            return file.bytes();
        }
        long firstBlock = fork.group(2) == null ? 0 : Long.parseLong(fork.group(2)) * origin.segmentBlocks();
        return Math.min(file.bytes(), Math.max(0, blocks - firstBlock) * Page.BYTES);
    }

    private static FileStatus require(Storage storage, Path dataDirectory, String path, FileStatus.Type type) {
        try {
            return storage.status(dataDirectory.resolve(path))
                    .filter(status -> status.type() == type)
                    .orElseThrow(() -> incomplete(path, "is missing"));
        } catch (IOException e) {
            throw ColdvacException.io("read", dataDirectory.resolve(path), e);
        }
    }

    /** The refusal for a slice that is not as it was made. */
    public static ColdvacException incomplete(String path, String what) {
        String message = "The slice is incomplete: " + path + " " + what
                + ". Copy it again, whole and with its empty directories, or make a new one with coldvac slice.";
        return new ColdvacException(ErrorCode.SLICE_INCOMPLETE, message, null, null, path, null);
    }
}
