/**
 * Runs PostgreSQL's own programs on a data directory, so that they touch that directory and nothing else.
 *
 * <p>The directory may be a copy, whose configuration describes the original: its data directory, archive, primary,
 * subscriptions and libraries. So {@link io.coldvac.engine.server.IsolatedServer} lets the server read none of it, and passes
 * on single settings by name. {@link io.coldvac.engine.server.WalReplay} and
 * {@link io.coldvac.engine.server.SqlRun} are its uses. What PostgreSQL calls recovery is
 * called replay here, since recovery is what coldvac does after a job of its own has died.
 */
@NullMarked
package io.coldvac.engine.server;

import org.jspecify.annotations.NullMarked;
