/**
 * The REST service's start. All Spring is in this package and those below it. They keep images and jobs, and leave the
 * work on a cluster to the engine.
 */
@NullMarked
package io.coldvac.service;

import org.jspecify.annotations.NullMarked;
