/** Finds an access method by its handler. This is the one package that knows them all. */
@NullMarked
package io.coldvac.engine.index.methods;

import org.jspecify.annotations.NullMarked;
