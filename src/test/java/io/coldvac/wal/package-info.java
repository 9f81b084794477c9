/** The WAL, checked by PostgreSQL's own tools and servers. */
@NullMarked
package io.coldvac.wal;

import org.jspecify.annotations.NullMarked;
