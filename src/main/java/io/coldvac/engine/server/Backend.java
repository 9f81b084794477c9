package io.coldvac.engine.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coldvac.engine.name.NameEncoding;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A session on a postmaster's Unix socket that runs statements and ignores their rows. It speaks the protocol itself
 * because a driver and psql both take names as text, and a catalog's names are bytes.
 */
final class Backend implements AutoCloseable {
    private static final int PROTOCOL_3 = 3 << 16;
    private static final long POLL_MILLIS = 100;

    /** The cluster's own functions write the messages, so the rest of a long one is dropped. */
    private static final int KEPT_BYTES = 1024;

    private final SocketChannel channel;
    private final Selector selector;
    private final Runnable check;

    /** @param check is called during every wait, and ends it by throwing */
    Backend(Path socket, Runnable check) throws IOException {
        this.channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
        this.selector = Selector.open();
        this.check = check;
        channel.configureBlocking(false);
    }

    /** Returns the server's error, if it refuses the session. */
    Optional<String> logIn(Map<String, String> parameters) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        parameters.forEach((name, value) -> body.writeBytes(NameEncoding.UTF8.encode(name + '\0' + value + '\0')));
        send(ByteBuffer.allocate(body.size() + 9)
                .putInt(body.size() + 9)
                .putInt(PROTOCOL_3)
                .put(body.toByteArray()));
        return awaitReady();
    }

    /** Returns the statement's error, if it has one. The session may have ended with that. */
    Optional<String> run(byte[] statement) throws IOException {
        send(ByteBuffer.allocate(statement.length + 6)
                .put((byte) 'Q')
                .putInt(statement.length + 5)
                .put(statement));
        return awaitReady();
    }

    /** Waits for the process to end, by when it has handed in its counters and given up its connection slot. */
    void logOut() throws IOException {
        send(ByteBuffer.allocate(5).put((byte) 'X').putInt(4));
        ByteBuffer rest = ByteBuffer.allocate(KEPT_BYTES);
        while (channel.read(rest.clear()) >= 0) {
            await(SelectionKey.OP_READ);
        }
    }

    private Optional<String> awaitReady() throws IOException {
        Optional<String> error = Optional.empty();
        try {
            while (true) {
                ByteBuffer header = receive(5);
                int length = header.getInt(1) - 4;
                ByteBuffer body = receive(Math.min(length, KEPT_BYTES));
                for (int left = length - KEPT_BYTES; left > 0; left -= KEPT_BYTES) {
                    receive(Math.min(left, KEPT_BYTES));
                }
                if (header.get(0) == 'Z') {
                    return error;
                }
                if (header.get(0) == 'E') {
                    error = Optional.of(messageIn(body));
                }
            }
        } catch (EOFException e) {
            return Optional.of(error.orElseThrow(() -> e));
        }
    }

    /** Each field begins with a letter that says what it is. */
    private static String messageIn(ByteBuffer error) {
        return Stream.of(UTF_8.decode(error.flip()).toString().split("\0"))
                .filter(field -> field.startsWith("M"))
                .map(field -> field.substring(1))
                .findFirst()
                .orElse("an error without a message");
    }

    /** Sends the whole buffer. What was not filled is the zero byte that ends a message's text. */
    private void send(ByteBuffer message) throws IOException {
        message.clear();
        while (message.hasRemaining()) {
            if (channel.write(message) == 0) {
                await(SelectionKey.OP_WRITE);
            }
        }
    }

    private ByteBuffer receive(int bytes) throws IOException {
        check.run();
        ByteBuffer buffer = ByteBuffer.allocate(bytes);
        while (buffer.hasRemaining()) {
            int read = channel.read(buffer);
            if (read < 0) {
                throw new EOFException("the server closed the connection");
            }
            if (read == 0) {
                await(SelectionKey.OP_READ);
            }
        }
        return buffer;
    }

    private void await(int operation) throws IOException {
        check.run();
        channel.register(selector, operation);
        selector.select(_ -> {}, POLL_MILLIS);
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            selector.close();
        }
    }
}
