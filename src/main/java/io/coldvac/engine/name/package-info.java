@NullMarked
package io.coldvac.engine.name;

import org.jspecify.annotations.NullMarked;
