/**
 * The phases of one table, and the run over a cluster. It orders the work, and leaves the pages to {@code engine.heap}
 * and {@code engine.index}.
 *
 * <p>Index entries go before heap slots are freed, because a freed slot can be given to a new row, and an entry that
 * outlived the old row would return the new one under the wrong key. Visibility map bits follow their heap pages, and
 * the catalogs follow everything that they describe.
 *
 * <p>Unlike the server's VACUUM, the scan leaves a page with dead items untouched until the indexes are clean, so that
 * each page is written once.
 */
@NullMarked
package io.coldvac.engine.vacuum;

import org.jspecify.annotations.NullMarked;
