/**
 * The dead-TID store: filled by the heap scan without a lock, then read by the index and heap vacuums. It lives in
 * memory, and knows no file.
 */
@NullMarked
package io.coldvac.engine.tid;

import org.jspecify.annotations.NullMarked;
