@NullMarked
package io.coldvac.service.image.store;

import org.jspecify.annotations.NullMarked;
