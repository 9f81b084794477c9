package io.coldvac.engine.archive;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects {@link Attributes} while an archive is unpacked and its parts are moved about. */
final class AttributeLedger {
    private static final int MAX_EXCEPTIONS = 100_000;

    private final Map<Path, Owner> owners = new HashMap<>();
    private final Map<Path, Integer> modes = new HashMap<>();

    @Nullable
    Owner ownerOf(Path path) {
        Path at = path;
        while (!at.equals(EntryNames.TOP) && !owners.containsKey(at)) {
            at = EntryNames.parent(at);
        }
        return owners.get(at);
    }

    void setOwner(Path path, @Nullable Owner owner) {
        if (owner != null && !owner.equals(ownerOf(path))) {
            put(owners, path, owner);
        }
    }

    /** Keeps this path's owner as it is, whatever happens to the directory above. */
    void pinOwner(Path path) {
        Owner owner = ownerOf(path);
        if (owner != null) {
            put(owners, path, owner);
        }
    }

    void setMode(Path path, int original, int applied) {
        if (original == applied) {
            modes.remove(path);
        } else {
            put(modes, path, original);
        }
    }

    void move(Path from, Path to) {
        pinOwner(from);
        rekey(owners, from, to);
        rekey(modes, from, to);
    }

    Attributes below(Path directory) {
        pinOwner(directory);
        return new Attributes(relativeTo(directory, owners), relativeTo(directory, modes));
    }

    private static <V> void put(Map<Path, V> exceptions, Path path, V value) {
        exceptions.put(path, value);
        if (exceptions.size() > MAX_EXCEPTIONS) {
            throw UploadBudget.excessive("More than " + MAX_EXCEPTIONS + " entries are read-only or have another owner "
                    + "than their directory. Give the files one owner who may write them, and archive them again.");
        }
    }

    private static <V> void rekey(Map<Path, V> exceptions, Path from, Path to) {
        Map<Path, V> moved = new HashMap<>();
        exceptions.forEach((path, value) -> {
            if (path.startsWith(from)) {
                moved.put(to.resolve(from.relativize(path)), value);
            }
        });
        exceptions.keySet().removeIf(path -> path.startsWith(from));
        exceptions.putAll(moved);
    }

    private static <V> Map<String, V> relativeTo(Path directory, Map<Path, V> exceptions) {
        Map<String, V> kept = new HashMap<>();
        exceptions.forEach((path, value) -> {
            if (EntryNames.within(path, directory)) {
                kept.put(EntryNames.toText(directory.relativize(path)), value);
            }
        });
        return kept;
    }
}
