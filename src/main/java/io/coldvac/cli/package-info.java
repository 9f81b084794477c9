/**
 * The one-shot commands. They run the same engine as the service, without Spring, so that work starts at once.
 *
 * <p>Results go to standard output; progress, warnings and errors go to standard error. With {@code --json}, standard
 * output holds exactly one JSON document, whether the command succeeds or not.
 */
@NullMarked
package io.coldvac.cli;

import org.jspecify.annotations.NullMarked;
