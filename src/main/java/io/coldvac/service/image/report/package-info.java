@NullMarked
package io.coldvac.service.image.report;

import org.jspecify.annotations.NullMarked;
