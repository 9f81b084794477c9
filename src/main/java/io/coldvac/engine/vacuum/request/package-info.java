/** What a vacuum is asked to do: its tables and its options. It does no work, and reads only the catalogs. */
@NullMarked
package io.coldvac.engine.vacuum.request;

import org.jspecify.annotations.NullMarked;
