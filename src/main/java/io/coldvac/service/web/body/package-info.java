/**
 * Reads request bodies as people type them, once for every controller.
 *
 * <p>A {@code @RequestBody} record is read as JSON whatever the Content-Type says. Field names match in any case and
 * with or without underscores, and scalars may be quoted. Leniency ends where a guess would begin: an unknown, repeated
 * or missing field is refused by name. A component is optional if it is primitive or {@code @Nullable}.
 */
@NullMarked
package io.coldvac.service.web.body;

import org.jspecify.annotations.NullMarked;
