/**
 * The images that the service knows, and what is done to them outside a job.
 *
 * <p>The registry is a directory, so that replicas on a shared volume need nothing else to agree on it. Each image is
 * one subdirectory with a record and, if it is stored, its files. An image is built in a staging area and appears by
 * one rename, and it disappears by one too: no reader sees half of one, and of two uploads under a name one wins.
 * Nothing is cached, and an image's state is always read from its own files.
 */
@NullMarked
package io.coldvac.service.image;

import org.jspecify.annotations.NullMarked;
