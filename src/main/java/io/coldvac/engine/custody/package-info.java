@NullMarked
package io.coldvac.engine.custody;

import org.jspecify.annotations.NullMarked;
