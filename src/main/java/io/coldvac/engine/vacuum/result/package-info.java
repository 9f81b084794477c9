/** What a vacuum did, as records and as a report. Jobs store these records, so older ones must still be read. */
@NullMarked
package io.coldvac.engine.vacuum.result;

import org.jspecify.annotations.NullMarked;
