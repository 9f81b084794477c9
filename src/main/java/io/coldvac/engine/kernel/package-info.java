/**
 * The loops over whole pages, such as the checksum, and over vectors, in a vector form and a scalar form with the same results. It does
 * no I/O, and is the only package that may name the Vector API.
 */
@NullMarked
package io.coldvac.engine.kernel;

import org.jspecify.annotations.NullMarked;
