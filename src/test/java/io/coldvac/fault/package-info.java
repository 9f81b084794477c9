/**
 * Crashes, I/O errors and damaged input, against the whole engine.
 *
 * <p>A cluster that real PostgreSQL has prepared is loaded into a {@link io.coldvac.fault.SimulatedStorage}, whose
 * copies share their bytes, so a case costs milliseconds. Every case follows from {@code -Dcoldvac.seed}, but for the
 * order in which the engine's threads reach the storage. A few results are written out for PostgreSQL to judge.
 */
@NullMarked
package io.coldvac.fault;

import org.jspecify.annotations.NullMarked;
