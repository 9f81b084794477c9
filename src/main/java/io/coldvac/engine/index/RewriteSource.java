package io.coldvac.engine.index;

import io.coldvac.engine.page.Fork;
import io.coldvac.engine.tid.TidMap;

/**
 * What an index is rewritten from. The same source always gives the same bytes.
 *
 * @param fork the old main fork, which is only read
 * @param tids a reader of its own, since several indexes may be rewritten side by side
 */
public record RewriteSource(Fork fork, IndexShape shape, TidMap tids) {}
