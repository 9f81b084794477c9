package io.coldvac.engine.archive;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;

/**
 * What an unpacked upload holds, at whatever depth.
 *
 * @param archives files outside any data directory that are named like archives
 * @param others the first few of the remaining files outside, to tell the sender what came instead of a cluster
 */
record Survey(List<Path> dataDirectories, List<Path> archives, List<Path> others) {
    private static final int MAX_LISTED = 20;
    private static final int MAX_ARCHIVES = 1000;

    static Survey of(StagingTree tree) throws IOException {
        Survey survey = new Survey(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Path top = tree.onDisk(EntryNames.TOP);
        Files.walkFileTree(top, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                if (directory.endsWith("lost+found")) {
                    return FileVisitResult.SKIP_SUBTREE;
                }
                if (isDataDirectory(directory)) {
                    add(survey.dataDirectories, top.relativize(directory), MAX_LISTED);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                survey.noteFile(top.relativize(file));
                return FileVisitResult.CONTINUE;
            }
        });
        survey.dataDirectories.sort(null);
        survey.archives.sort(null);
        survey.others.sort(null);
        return survey;
    }

    private void noteFile(Path file) {
        if (dataDirectories.stream().anyMatch(file::startsWith)) {
            return;
        }
        if (BackupFiles.stem(String.valueOf(file.getFileName())).isPresent()) {
            add(archives, file, MAX_ARCHIVES);
        } else {
            add(others, file, MAX_LISTED);
        }
    }

    /** Every database's directory has a PG_VERSION too. One with a vital file missing is left to admission. */
    private static boolean isDataDirectory(Path directory) {
        return Files.isRegularFile(directory.resolve("global/pg_control"))
                || (Files.isRegularFile(directory.resolve("PG_VERSION"))
                        && Files.isDirectory(directory.resolve("global")));
    }

    private static void add(List<Path> paths, Path path, int limit) {
        if (paths.size() < limit) {
            paths.add(path);
        }
    }
}
