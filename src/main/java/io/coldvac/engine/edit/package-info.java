@NullMarked
package io.coldvac.engine.edit;

import org.jspecify.annotations.NullMarked;
