/** The routes of autovacuum policies. */
@NullMarked
package io.coldvac.web.policy;

import org.jspecify.annotations.NullMarked;
