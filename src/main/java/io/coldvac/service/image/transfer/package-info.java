/**
 * Uploads and downloads of images and slices, as streams. It writes to the registry's staging area and to stored
 * images, and knows no HTTP.
 */
@NullMarked
package io.coldvac.service.image.transfer;

import org.jspecify.annotations.NullMarked;
