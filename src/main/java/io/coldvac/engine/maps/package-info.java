@NullMarked
package io.coldvac.engine.maps;

import org.jspecify.annotations.NullMarked;
