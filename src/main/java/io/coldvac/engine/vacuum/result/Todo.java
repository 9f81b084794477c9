package io.coldvac.engine.vacuum.result;

/**
 * A piece of work that a job has left for the server.
 *
 * @param relation a table or an index: qualified, and quoted where SQL needs it
 * @param reason one sentence
 * @param sql one statement with its semicolon, to be run in {@code database}
 */
public record Todo(String database, String relation, String reason, String sql) {}
