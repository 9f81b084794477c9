/**
 * Describes an image and its tables from their files. It only reads, and takes no lock, so that looking never holds up
 * a job.
 */
@NullMarked
package io.coldvac.service.image.report;

import org.jspecify.annotations.NullMarked;
