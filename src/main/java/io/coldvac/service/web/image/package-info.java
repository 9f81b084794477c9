/**
 * The routes for images. Archives stream through the servlet's own streams in both directions, so their size costs no
 * memory and no asynchronous timeout applies to them.
 */
@NullMarked
package io.coldvac.service.web.image;

import org.jspecify.annotations.NullMarked;
