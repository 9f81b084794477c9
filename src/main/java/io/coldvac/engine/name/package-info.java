/**
 * Names as SQL spells them and as catalogs encode them. It works on text and bytes alone, and looks nothing up.
 */
@NullMarked
package io.coldvac.engine.name;

import org.jspecify.annotations.NullMarked;
