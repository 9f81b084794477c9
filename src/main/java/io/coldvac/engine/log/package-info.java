/**
 * The log that makes a batch of changed pages durable before they are written in place: its interface, the journal, and
 * a slice's log. It writes its own files, and relation files only when it replays them after a crash. What the changes
 * mean is not its concern.
 */
@NullMarked
package io.coldvac.engine.log;

import org.jspecify.annotations.NullMarked;
