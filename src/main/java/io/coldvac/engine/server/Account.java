package io.coldvac.engine.server;

import com.sun.security.auth.module.UnixSystem;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Who runs PostgreSQL: the owner of the data directory, as the server demands, or a stand-in if that is root.
 *
 * @param switchTo the words before a command that make it run as this account; none if we are that account
 * @param variables what differs in its environment from ours
 * @param standsIn whether the files have to be lent to it
 */
record Account(int uid, List<String> switchTo, Map<String, String> variables, boolean standsIn) {
    private static final String NO_GROUP = "65534";
    private static final int PASSWD_FIELDS = 7;

    static Account toRunOn(Path dataDirectory, String standIn) throws IOException {
        int owner = ownerOf(dataDirectory);
        long self = new UnixSystem().getUid();
        if (self != 0) {
            if (self != Integer.toUnsignedLong(owner)) {
                throw new ColdvacException(
                        ErrorCode.RECOVERY_NEEDED,
                        "PostgreSQL runs only as the owner of " + dataDirectory + ", who is "
                                + Files.getOwner(dataDirectory).getName() + ". Run coldvac as that user, or as root.");
            }
            return new Account(owner, List.of(), Map.of(), false);
        }
        List<String> entry = passwdEntry(owner == 0 ? standIn : Integer.toUnsignedString(owner));
        if (owner == 0) {
            if (entry.isEmpty() || entry.get(2).equals("0")) {
                throw new ColdvacException(
                        ErrorCode.RECOVERY_NEEDED,
                        dataDirectory
                                + " belongs to root, as whom PostgreSQL does not run, and there is no ordinary user "
                                + standIn + " to stand in. Give the files to the server's user.");
            }
            return other(Integer.parseUnsignedInt(entry.get(2)), NO_GROUP, "--clear-groups", Map.of(), true);
        }
        // A volume from a container often belongs to a number that has no name here.
        if (entry.isEmpty()) {
            int group = (Integer) Files.getAttribute(dataDirectory, "unix:gid");
            return other(
                    owner, group == 0 ? NO_GROUP : Integer.toUnsignedString(group), "--clear-groups", Map.of(), false);
        }
        Map<String, String> login = Map.of("USER", entry.get(0), "LOGNAME", entry.get(0), "HOME", entry.get(5));
        return other(owner, entry.get(3), "--init-groups", login, false);
    }

    static int ownerOf(Path path) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:uid", LinkOption.NOFOLLOW_LINKS);
    }

    private static Account other(int uid, String group, String groups, Map<String, String> login, boolean standsIn) {
        List<String> words = List.of(
                "setpriv", "--reuid", Integer.toUnsignedString(uid), "--regid", group, groups, "--no-new-privs");
        return new Account(uid, words, login, standsIn);
    }

    private static List<String> passwdEntry(String user) throws IOException {
        try (InputStream out =
                new ProcessBuilder("getent", "passwd", user).start().getInputStream()) {
            List<String> fields = List.of(new String(out.readAllBytes(), StandardCharsets.UTF_8).split(":", -1));
            return fields.size() < PASSWD_FIELDS ? List.of() : fields;
        }
    }
}
