/**
 * Who may call the service. An image holds every row and every password hash of its cluster.
 *
 * <p>With tokens, each request proves itself, and since a browser never adds a bearer token unasked, there is nothing
 * for another site to forge. Without tokens the only protection is the loopback address, which a web page in the user's
 * own browser can reach as well, so {@link io.coldvac.service.web.security.ForeignPageFilter} turns such pages away. There are
 * no sessions, cookies or CSRF tokens, and so curl needs no ceremony.
 */
@NullMarked
package io.coldvac.service.web.security;

import org.jspecify.annotations.NullMarked;
