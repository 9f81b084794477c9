@NullMarked
package io.coldvac.engine.settings;

import org.jspecify.annotations.NullMarked;
