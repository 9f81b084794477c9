/** The bytes of single WAL records, in each version of PostgreSQL, and their redo. It opens no WAL file. */
@NullMarked
package io.coldvac.engine.wal.record;

import org.jspecify.annotations.NullMarked;
