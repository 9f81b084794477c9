/**
 * Archives in and out. It reads and writes trees of files, and never looks into a page.
 *
 * <p>An upload goes through two steps. {@link io.coldvac.engine.archive.Unpacker} streams every entry into a {@link
 * io.coldvac.engine.archive.StagingTree}, which makes directories and regular files only: symbolic links are merely
 * noted, so no entry can be written through one. {@link io.coldvac.engine.archive.Assembly} then finds the data
 * directory, moves its tablespaces and WAL inside it, and judges each link with the whole archive in view. What comes
 * out is self-contained, and can be moved or downloaded without pointing back at the machine that it came from.
 *
 * <p>The files belong to the service, which need not be root. Their original owners are kept beside them as {@link
 * io.coldvac.engine.archive.Attributes} and go back into a download.
 */
@NullMarked
package io.coldvac.engine.archive;

import org.jspecify.annotations.NullMarked;
