/**
 * GiST indexes.
 *
 * <p>The scan removes dead entries from the leaves. Empty leaves then lose their downlinks and are marked deleted, by
 * the server's rules: a parent keeps one child, internal pages stay, and so do both halves of an incomplete split.
 * Right links and NSNs never change; a scan that follows a link to a deleted page passes over it.
 */
@NullMarked
package io.coldvac.engine.index.gist;

import org.jspecify.annotations.NullMarked;
