@NullMarked
package io.coldvac.engine.io;

import org.jspecify.annotations.NullMarked;
