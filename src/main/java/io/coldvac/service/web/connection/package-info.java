/** What keeps slow clients, and those that have gone, from costing the others anything. */
@NullMarked
package io.coldvac.service.web.connection;

import org.jspecify.annotations.NullMarked;
