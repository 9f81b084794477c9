/**
 * The part of a job that takes a table's own types, operator classes and functions, and is therefore left to
 * PostgreSQL: planner statistics, GIN pending lists and BRIN summaries. This package decides which statements that
 * takes, and {@link io.coldvac.engine.server} runs them. It writes no file itself.
 */
@NullMarked
package io.coldvac.engine.analyze;

import org.jspecify.annotations.NullMarked;
