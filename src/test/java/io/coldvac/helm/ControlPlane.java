package io.coldvac.helm;

import io.coldvac.testing.Command;
import io.coldvac.testing.Daemon;
import io.coldvac.testing.Etcd;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** etcd and kube-apiserver on loopback, with no controller, scheduler or node. */
final class ControlPlane implements AutoCloseable {
    private final Scratch scratch = Scratch.create();
    private final String token = UUID.randomUUID().toString();
    private final Path certificate = scratch.resolve("certificates/apiserver.crt");
    private final String url;
    private final Daemon etcd;
    private final Daemon apiServer;

    ControlPlane() throws IOException, GeneralSecurityException {
        String store = "http://127.0.0.1:" + Tools.freePort();
        etcd = Etcd.start(scratch.resolve("etcd"), store);

        int port = Tools.freePort();
        url = "https://127.0.0.1:" + port;
        Path key = Files.writeString(scratch.resolve("key.pem"), signingKey());
        Path tokens = Files.writeString(scratch.resolve("tokens.csv"), token + ",admin,admin,system:masters\n");
        apiServer = Daemon.start(Command.of(Tools.program("kube-apiserver"), "--etcd-servers=" + store)
                .with("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port=" + port)
                .with("--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24")
                .with("--authorization-mode=RBAC", "--token-auth-file=" + tokens)
                .with("--cert-dir=" + certificate.getParent(), "--service-account-issuer=" + url)
                .with("--service-account-key-file=" + key, "--service-account-signing-key-file=" + key)
                // No controller runs that would give a namespace its default account.
                .with("--disable-admission-plugins=ServiceAccount"));
        apiServer.await(() -> request("/readyz").output().equals("ok"));
    }

    Command helm(Object... arguments) {
        return asClient(Command.of(Tools.program("helm")).with(arguments));
    }

    /** A shell script that has helm on its PATH. */
    Command shell(String script) {
        return asClient(Command.of("/bin/sh", "-ec", script));
    }

    JsonNode get(String path) {
        return JsonMapper.shared().readTree(request(path).output());
    }

    void post(String path, Object resource) {
        request(path)
                .with("-H", "Content-Type: application/json", "--data-binary", "@-")
                .input(
                        resource instanceof String json
                                ? json
                                : JsonMapper.shared().writeValueAsString(resource))
                .output();
    }

    @Override
    public void close() {
        apiServer.close();
        etcd.close();
        scratch.close();
    }

    /** Deaf to the user's own configuration and clusters. */
    private Command asClient(Command command) {
        command.builder().environment().clear();
        return command.environment(Map.of(
                "PATH", Tools.directory("helm").toString(),
                "HOME", scratch.path().toString(),
                "HELM_KUBEAPISERVER", url,
                "HELM_KUBETOKEN", token,
                "HELM_KUBECAFILE", certificate.toString()));
    }

    private Command request(String path) {
        return curl(url + path).with("--cacert", certificate, "-H", "Authorization: Bearer " + token);
    }

    private static Command curl(String url) {
        return Command.of(Tools.program("curl"), "-sS", "--noproxy", "*", "--fail-with-body", url);
    }

    private static String signingKey() throws GeneralSecurityException {
        byte[] key = KeyPairGenerator.getInstance("RSA")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        return "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
                .formatted(Base64.getMimeEncoder().encodeToString(key));
    }
}
