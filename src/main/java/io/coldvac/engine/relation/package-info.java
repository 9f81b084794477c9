@NullMarked
package io.coldvac.engine.relation;

import org.jspecify.annotations.NullMarked;
