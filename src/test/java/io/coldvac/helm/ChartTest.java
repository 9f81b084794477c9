package io.coldvac.helm;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What the API server makes of the chart. */
class ChartTest {
    private static final String SERVICE_MONITOR_DEFINITION = """
        {"metadata": {"name": "servicemonitors.monitoring.coreos.com"},
         "spec": {"group": "monitoring.coreos.com", "scope": "Namespaced",
                  "names": {"plural": "servicemonitors", "kind": "ServiceMonitor"},
                  "versions": [{"name": "v1", "served": true, "storage": true, "schema":
                    {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}
        """;

    @AutoClose
    private static ControlPlane kubernetes;

    private final Release release = new Release(kubernetes);

    @BeforeAll
    static void startKubernetes() throws IOException, GeneralSecurityException {
        kubernetes = new ControlPlane();
        kubernetes.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", SERVICE_MONITOR_DEFINITION);
    }

    @Test
    void byDefaultOneRestrictedReplicaKeepsItsTokensAndItsVolume() {
        JsonNode deployment = release.apply("").only("apps/v1", "deployments");
        assertThat(deployment.at("/spec/replicas").asInt()).isOne();
        assertThat(deployment.at("/spec/strategy/type").asString()).isEqualTo("Recreate");
        assertThat(deployment.findValues("fsGroup")).isEmpty();
        release.admit(release.servicePod());
        String token = release.secret("coldvac", "operate-token").orElseThrow();
        assertThat(token)
                .hasSize(40)
                .isNotEqualTo(release.secret("coldvac", "read-token").orElseThrow());

        release.apply("runAsUser: 1000660000");
        assertThat(release.servicePod().at("/securityContext/runAsUser").asLong())
                .isEqualTo(1000660000);
        assertThat(release.secret("coldvac", "operate-token")).contains(token);

        release.uninstall();
        assertThat(release.all("apps/v1", "deployments")).isEmpty();
        assertThat(release.only("v1", "persistentvolumeclaims")
                        .at("/metadata/deletionTimestamp")
                        .isMissingNode())
                .isTrue();
    }

    @Test
    void replicasComeWithAnIngressAndAServiceMonitor() {
        release.apply("""
            replicas: 3
            externalDatabase: {url: "jdbc:postgresql://jobs/coldvac", existingSecret: jobs}
            persistence: {accessModes: [ReadWriteMany], storageClass: nfs, chownMountPoint: true}
            access: {existingSecret: tokens}
            attach: [{claim: backups, mountPath: /backups}, {claim: golden, mountPath: /golden, readOnly: true}]
            ingress: {enabled: true, host: coldvac.example, className: nginx, tlsSecret: tls}
            serviceMonitor: {enabled: true, labels: {team: dba}}
            image: {pullSecrets: [registry]}
            supplementalGroups: [26]
            nodeSelector: {disk: nvme}
            tolerations: [{key: storage, operator: Exists}]
            """);

        assertThat(release.only("apps/v1", "deployments").at("/spec/replicas").asInt())
                .isEqualTo(3);
        assertThat(release.servicePod().findValuesAsString("claimName"))
                .containsExactly("coldvac", "backups", "golden");
        assertThat(release.all("v1", "secrets")).isEmpty();
        assertThat(release.only("networking.k8s.io/v1", "ingresses").findValuesAsString("host"))
                .containsExactly("coldvac.example");
        JsonNode monitor = release.only("monitoring.coreos.com/v1", "servicemonitors");
        assertThat(monitor.at("/spec/endpoints/0/authorization/credentials").values())
                .map(JsonNode::asString)
                .containsExactlyInAnyOrder("tokens", "read-token");
        assertThat(release.only("v1", "services").at("/metadata/labels").properties())
                .containsAll(monitor.at("/spec/selector/matchLabels").properties());
    }

    @Test
    void theOneShotJobStandsAloneAndAnUpgradeRunsItAgain() {
        String values = "job: {enabled: true, existingClaim: pgdata}";
        release.apply(values).admit(release.jobPod());
        assertThat(release.jobPod().findValues("fsGroup")).isEmpty();
        assertThat(release.all("apps/v1", "deployments")).isEmpty();
        assertThat(release.all("v1", "persistentvolumeclaims")).isEmpty();

        assertThat(release.apply(values)
                        .only("batch/v1", "jobs")
                        .at("/metadata/name")
                        .asString())
                .isEqualTo("coldvac-2");
    }

    @Test
    void aScheduleMakesACronJobThatFollowsLinksIntoItsOwnClaims() {
        release.apply("""
            job:
              enabled: true
              schedule: 0 3 * * *
              timeZone: Etc/UTC
              existingClaim: pgdata
              linkedClaims: [{claim: wal, mountPath: /wal}]
              args: [--full, --wal, none]
            attach: [{claim: others, mountPath: /others}]
            """);

        JsonNode spec = release.only("batch/v1", "cronjobs").get("spec");
        assertThat(spec.get("concurrencyPolicy").asString()).isEqualTo("Forbid");
        JsonNode pod = spec.at("/jobTemplate/spec/template/spec");
        assertThat(pod.at("/containers/0/args").values())
                .map(JsonNode::asString)
                .containsExactly(
                        "vacuum", "/var/lib/postgresql/data", "--allow-links-into=/wal", "--full", "--wal", "none");
        assertThat(pod.findValuesAsString("claimName")).containsExactly("pgdata", "wal", "others");
        assertThat(release.all("batch/v1", "jobs")).isEmpty();
        release.admit(pod);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bothPodsTakeAdditionsAndANullUserIsNotRoot(boolean job) {
        String digest = "sha256:" + "0".repeat(64);
        release.apply("""
            job: {enabled: %s, existingClaim: pgdata}
            image: {digest: "%s"}
            runAsUser: null
            runAsGroup: null
            serviceAccount: {create: true, annotations: {role: backups}}
            extraVolumes: [{name: keys, secret: {secretName: keys}}]
            extraVolumeMounts: [{name: keys, mountPath: /keys}]
            initContainers: [{name: restore, image: restorer}]
            """.formatted(job, digest));

        JsonNode pod = job ? release.jobPod() : release.servicePod();
        assertThat(pod.get("securityContext").propertyNames())
                .containsExactlyInAnyOrder("runAsNonRoot", "seccompProfile");
        assertThat(pod.at("/containers/0/image").asString()).isEqualTo("coldvac@" + digest);
        assertThat(pod.get("serviceAccountName"))
                .isEqualTo(release.only("v1", "serviceaccounts").at("/metadata/name"));
        assertThat(pod.at("/initContainers/0/name").asString()).isEqualTo("restore");
        assertThat(pod.findValuesAsString("mountPath")).contains("/keys");
    }

    @Test
    void theCommandsOfTheManualInstall() throws IOException {
        List<String> commands = Pattern.compile("```sh\n(helm .*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("docs/deployment.md")) + Files.readString(Path.of("docs/recipes.md")))
                .results()
                .map(block -> block.group(1))
                .toList();

        assertThat(commands)
                .isNotEmpty()
                .allSatisfy(command ->
                        assertThat(kubernetes.shell(command).output()).contains("STATUS: deployed", "kubectl"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        replicas: -1                                                     | replicas
        replica: 2                                                       | replica
        runAsUser: 0                                                     | runAsUser
        replicas: 2                                                      | externalDatabase.url
        {replicas: 2, externalDatabase: {url: "jdbc:postgresql://a/b"}}  | ReadWriteMany
        externalDatabase: {url: "postgres://a/b"}                        | jdbc:postgresql
        access: {allowAnonymous: true, existingSecret: tokens}           | only one of them
        access: {readTokenKey: operate-token}                            | access.readTokenKey
        {runAsUser: null, persistence: {chownMountPoint: true}}          | runAsUser
        image: {digest: latest}                                          | digest
        job: {schedule: "@daily"}                                        | job.enabled
        ingress: {enabled: true}                                         | ingress.host
        job: {enabled: true}                                             | job.existingClaim
        """)
    void valuesThatCannotWorkAreRefusedByName(String values, String named) {
        Command.Result result = release.upgrade(values).run();

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err()).contains(named);
    }
}
