package io.coldvac.testing;

import java.nio.file.Path;

/** An etcd of one member, on loopback. */
public final class Etcd {
    private Etcd() {}

    /** Returns once it answers at {@code url}. */
    public static Daemon start(Path directory, String url) {
        String peer = "http://127.0.0.1:" + Tools.freePort();
        return Daemon.start(Command.of(Tools.program("etcd"), "--data-dir", directory)
                        .with("--listen-client-urls", url, "--advertise-client-urls", url)
                        .with("--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer)
                        .with("--initial-cluster", "default=" + peer))
                .await(() -> Command.of(Tools.program("curl"), "-sS", "--noproxy", "*", url + "/health")
                        .output()
                        .contains("true"));
    }
}
