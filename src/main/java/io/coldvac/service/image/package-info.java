/**
 * The images that the service knows, and what is done to them outside a job. An image is a cluster or a slice under a
 * name. Nothing here knows the queue or HTTP.
 *
 * <p>Nothing is cached, and an image's state is always read from its own files.
 */
@NullMarked
package io.coldvac.service.image;

import org.jspecify.annotations.NullMarked;
