@NullMarked
package io.coldvac.engine.log;

import org.jspecify.annotations.NullMarked;
