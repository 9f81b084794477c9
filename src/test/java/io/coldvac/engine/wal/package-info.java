/** The WAL, checked by PostgreSQL's own tools and servers. */
@NullMarked
package io.coldvac.engine.wal;

import org.jspecify.annotations.NullMarked;
