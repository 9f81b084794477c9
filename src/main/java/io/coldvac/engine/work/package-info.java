/**
 * The threads, counters and throttles of a job, and the control that steers it from outside. It runs the work that it
 * is given, and opens no file of a cluster.
 */
@NullMarked
package io.coldvac.engine.work;

import org.jspecify.annotations.NullMarked;
