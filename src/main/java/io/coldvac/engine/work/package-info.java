@NullMarked
package io.coldvac.engine.work;

import org.jspecify.annotations.NullMarked;
