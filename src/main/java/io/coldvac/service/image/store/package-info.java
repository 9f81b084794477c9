/**
 * The registry's files under the home directory, and the roots from which a directory may be attached. It never writes
 * into an attached directory.
 *
 * <p>The registry is a directory, so that replicas on a shared volume need nothing else to agree on it. Each image is
 * one subdirectory with a record and, if it is stored, its files. An image is built in a staging area and appears by
 * one rename, and it disappears by one too: no reader sees half of one, and of two uploads under a name one wins.
 */
@NullMarked
package io.coldvac.service.image.store;

import org.jspecify.annotations.NullMarked;
