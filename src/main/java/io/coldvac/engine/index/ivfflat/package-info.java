/**
 * pgvector's IVFFlat: a directory of lists, each a chain of pages with plain index tuples. No vector is read, so the
 * operator class does not matter.
 */
@NullMarked
package io.coldvac.engine.index.ivfflat;

import org.jspecify.annotations.NullMarked;
