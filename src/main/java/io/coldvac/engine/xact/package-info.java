@NullMarked
package io.coldvac.engine.xact;

import org.jspecify.annotations.NullMarked;
