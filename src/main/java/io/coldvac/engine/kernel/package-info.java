@NullMarked
package io.coldvac.engine.kernel;

import org.jspecify.annotations.NullMarked;
