/** The one exception that users see, and its stable codes. */
@NullMarked
package io.coldvac.engine.error;

import org.jspecify.annotations.NullMarked;
