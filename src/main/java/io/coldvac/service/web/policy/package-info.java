/** The routes of autovacuum policies. */
@NullMarked
package io.coldvac.service.web.policy;

import org.jspecify.annotations.NullMarked;
