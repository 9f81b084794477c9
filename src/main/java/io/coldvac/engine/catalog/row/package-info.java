/** The live rows of one catalog, as bytes. It knows no catalog by name. */
@NullMarked
package io.coldvac.engine.catalog.row;

import org.jspecify.annotations.NullMarked;
