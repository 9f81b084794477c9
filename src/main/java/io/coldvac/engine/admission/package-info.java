@NullMarked
package io.coldvac.engine.admission;

import org.jspecify.annotations.NullMarked;
