/** Makes the one budget that the service's jobs share, from its settings. */
@NullMarked
package io.coldvac.service.budget;

import org.jspecify.annotations.NullMarked;
