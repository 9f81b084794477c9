/**
 * The settings that the cluster's server had, read from its configuration files in the server's order. It writes
 * nothing, and tells a value that could not be read from one that was not set.
 */
@NullMarked
package io.coldvac.engine.settings;

import org.jspecify.annotations.NullMarked;
