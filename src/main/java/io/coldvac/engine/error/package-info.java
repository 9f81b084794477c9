/**
 * The one exception that users see, and its stable codes. Every package may use it, and it uses none.
 */
@NullMarked
package io.coldvac.engine.error;

import org.jspecify.annotations.NullMarked;
