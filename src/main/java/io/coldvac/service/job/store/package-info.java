@NullMarked
package io.coldvac.service.job.store;

import org.jspecify.annotations.NullMarked;
