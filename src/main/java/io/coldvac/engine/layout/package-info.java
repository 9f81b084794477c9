@NullMarked
package io.coldvac.engine.layout;

import org.jspecify.annotations.NullMarked;
