/**
 * What happens to heap pages: pruning, freezing and freeing dead items. It reaches pages through {@code engine.page},
 * and knows no index or catalog.
 *
 * <p>With the server stopped and no prepared transaction, every transaction has ended. So there is no tuple in
 * progress, no locker is alive, and a multixact never has to be created: xmax is cleared unless it is a committed
 * deleter. A page is first planned, without being touched, and then changed in one go.
 */
@NullMarked
package io.coldvac.engine.heap;

import org.jspecify.annotations.NullMarked;
