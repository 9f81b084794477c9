package io.coldvac.engine.index;

import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;

/**
 * One index and its surroundings.
 *
 * @param fork the index's main fork, open for as long as the context is used
 * @param horizonXid no snapshot anywhere can see a transaction before this one as running
 * @param maxHelpers how many workers may join the leader in a structural pass
 * @param workMemBytes what a structural pass may keep of the index's contents
 */
public record IndexContext(
        PageStore store,
        Fork fork,
        PgVersion version,
        int horizonXid,
        long nextFullXid,
        int maxHelpers,
        long workMemBytes) {}
