/** Programs that the build runs: the training of the launcher's AOT caches, and the man page and completions. */
@NullMarked
package io.coldvac.packaging;

import org.jspecify.annotations.NullMarked;
