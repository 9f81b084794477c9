/**
 * Tests in which PostgreSQL is the judge: one stopped cluster is vacuumed by coldvac, a copy of it by the server, and
 * the two must agree. {@link io.coldvac.differential.Comparison} says in what.
 */
@NullMarked
package io.coldvac.differential;

import org.jspecify.annotations.NullMarked;
