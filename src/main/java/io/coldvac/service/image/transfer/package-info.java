@NullMarked
package io.coldvac.service.image.transfer;

import org.jspecify.annotations.NullMarked;
