@NullMarked
package io.coldvac.engine.fence;

import org.jspecify.annotations.NullMarked;
