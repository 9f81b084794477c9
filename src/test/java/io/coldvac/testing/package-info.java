/**
 * What the tests share: real PostgreSQL clusters, the other programs that they drive, and scratch space.
 *
 * <p>Nothing here skips. A program that is missing is installed by {@code scripts/install-tool}, or the test fails
 * with the line that says what to install. Whatever is started or written is gone when the JVM exits, whether or not
 * the test closed it.
 */
@NullMarked
package io.coldvac.testing;

import org.jspecify.annotations.NullMarked;
