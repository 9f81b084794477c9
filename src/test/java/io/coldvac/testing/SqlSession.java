package io.coldvac.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.StringJoiner;

/** One connection that stays open between statements, to hold a snapshot, a lock or a transaction. */
public final class SqlSession implements AutoCloseable {
    private static final String END = "-- end of reply --";

    private final Process psql;
    private final Writer statements;
    private final BufferedReader replies;

    SqlSession(Command command) {
        try {
            psql = command.builder().redirectErrorStream(true).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        statements = psql.outputWriter(UTF_8);
        replies = psql.inputReader(UTF_8);
    }

    /** Runs statements and returns their rows. An error ends the session and is thrown with the server's words. */
    public String sql(String text) {
        StringJoiner reply = new StringJoiner("\n");
        try {
            statements.write(text + "\n;\n\\echo '" + END + "'\n");
            statements.flush();
            for (String line = replies.readLine(); line != null; line = replies.readLine()) {
                if (line.equals(END)) {
                    return reply.toString().strip();
                }
                reply.add(line);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        throw new IllegalStateException("The session ended: " + reply);
    }

    @Override
    public void close() {
        psql.destroy();
        psql.onExit().join();
    }
}
