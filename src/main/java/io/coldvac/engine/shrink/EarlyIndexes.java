package io.coldvac.engine.shrink;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.shrink.plan.RowMap;
import io.coldvac.engine.shrink.plan.ShrinkPlan;
import io.coldvac.engine.shrink.rewrite.IntentFile;
import io.coldvac.engine.shrink.rewrite.NewIndexFiles;
import io.coldvac.engine.shrink.rewrite.Site;
import io.coldvac.engine.work.WorkControl;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lets the pass that measures a table's indexes write their new files as well, where there is room for all of them at
 * once. That saves a pass over each. Nothing refers to the files before the intent is in force, so the table is still
 * unchanged if the plan finds damage. A note in the work directory tells recovery where to look for them.
 */
public final class EarlyIndexes implements AutoCloseable {
    private static final String NOTE_PREFIX = "early-";
    private static final Pattern NOTE = Pattern.compile(NOTE_PREFIX + "(\\d{1,10})-(\\d{1,10})-(\\d{1,10})");

    /** An index is given up if it outgrows this multiple of its old size. */
    private static final int MOST_GROWTH = 2;

    private final Shrinker shrinker;
    private final Table table;
    private final long lsn;
    private final boolean allowed;
    final Site site;

    /** Null unless there may be files that nobody else answers for. */
    private Room.@Nullable Claim claim;

    EarlyIndexes(Shrinker shrinker, Site site, Table table, long lsn, boolean allowed) {
        this.shrinker = shrinker;
        this.site = site;
        this.table = table;
        this.lsn = lsn;
        this.allowed = allowed;
    }

    /** Returns whether it will write. It does so only for a table that is sure to be shrunk. */
    boolean begin(RowMap map, List<Fork> indexes) {
        long indexBlocks = indexes.stream().mapToLong(Fork::blocks).sum();
        if (!allowed
                || indexes.isEmpty()
                || !ShrinkPlan.heapGains(map)
                || shrinker.isSmall(map.oldBlocks() + indexBlocks)) {
            return false;
        }
        List<Room.Change> changes = new ArrayList<>();
        for (Fork index : indexes) {
            changes.add(new Room.Change(index.relation().directory(), mostBlocks(index) * Page.BYTES));
        }
        changes.addAll(Schedule.heapChanges(
                table, map, shrinker.stageBlocks, site.layout().dataDirectory()));
        claim = shrinker.room.tryClaim(changes).orElse(null);
        if (claim != null) {
            for (RelFileLocator index : locators()) {
                site.createEmpty(
                        site.workDirectory().resolve(NOTE_PREFIX + IntentFile.nameOf(index)), site.controlPath());
            }
            site.barrier().changed(site.workDirectory());
            site.barrier().await();
        }
        return claim != null;
    }

    private static long mostBlocks(Fork index) {
        return (long) MOST_GROWTH * index.blocks();
    }

    private List<RelFileLocator> locators() {
        return table.indexes().stream().map(index -> index.file().locator()).toList();
    }

    NewFork targetFor(Fork index, WorkControl control) {
        if (claim == null) {
            return NewFork.discarding(control);
        }
        NewIndexFiles files = new NewIndexFiles(site, index.relation().locator());
        return NewFork.writingAtMost(
                site.destination(files::segment, index.relation().path(), lsn), control, mostBlocks(index));
    }

    /** Hands over the files and their room if all are whole, and else removes them. */
    Optional<Room.Claim> takeFor(ShrinkPlan plan) {
        if (plan.indexes().stream().anyMatch(size -> size.stats().blocks() > (long) MOST_GROWTH * size.oldBlocks())) {
            discard();
        }
        Optional<Room.Claim> taken = Optional.ofNullable(claim);
        claim = null;
        return taken;
    }

    private void discard() {
        try (Room.Claim held = claim) {
            claim = null;
            if (held != null) {
                shrinker.orLeaveToRecovery(table.qualifiedName(), () -> {
                    // A file must keep its name while a sync of it is due.
                    site.barrier().await();
                    NewIndexFiles.discardUnmarked(site, locators());
                });
            }
        }
    }

    @Override
    public void close() {
        try (site) {
            discard();
        }
    }

    /** The indexes for which a dead job may have written files early. */
    static List<RelFileLocator> noted(Site site) {
        return site.workFiles(NOTE_PREFIX).stream()
                .map(NOTE::matcher)
                .filter(Matcher::matches)
                .map(name -> new RelFileLocator(number(name, 1), number(name, 2), number(name, 3)))
                .toList();
    }

    private static int number(Matcher name, int group) {
        return Integer.parseUnsignedInt(requireNonNull(name.group(group)));
    }
}
