image:
  repository: coldvac
  # The chart's appVersion, if empty.
  tag: ""
  # sha256:..., which is used in place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

nameOverride: ""
fullnameOverride: ""

# More than one needs externalDatabase and a volume that all replicas share.
replicas: 1

# The owner of the PostgreSQL files. There is no fsGroup: it makes a data directory group-writable,
# and PostgreSQL then refuses to start. With null, the platform or the image chooses; root is refused all the same.
runAsUser: 999
runAsGroup: 999
supplementalGroups: []

serviceAccount:
  create: false
  # If empty: the release's name when it is created, and otherwise the namespace's default account.
  name: ""
  annotations: {}
  # coldvac never calls Kubernetes. An init container might.
  automountToken: false

access:
  # A Secret of your own. Without one, the chart makes random tokens and keeps them across upgrades.
  existingSecret: ""
  operateTokenKey: operate-token
  # May be absent from the Secret, unless serviceMonitor is enabled.
  readTokenKey: read-token
  # No tokens: whoever reaches the Service can download and rewrite every image.
  allowAnonymous: false

# A PostgreSQL database for the job store, in place of the embedded one.
externalDatabase:
  # jdbc:postgresql://HOST:5432/DATABASE
  url: ""
  username: coldvac
  existingSecret: ""
  passwordKey: password

# coldvac.home: stored images, image records and the embedded job store.
persistence:
  enabled: true
  existingClaim: ""
  # The cluster's default class, if empty.
  storageClass: ""
  accessModes: [ReadWriteOnce]
  size: 50Gi
  mountPath: /var/lib/coldvac
  # Leaves the claim in place when the release is uninstalled.
  keep: true
  # For storage whose new volumes only root can write: an init container, running as root, hands
  # the mount point (and nothing below it) to runAsUser.
  chownMountPoint: false

# Claims that hold data directories. Each mount path becomes an attach root.
# A link to pg_wal or a tablespace is not followed just for lying under one: name it in "links" when attaching.
#   - claim: restored-backups
#     mountPath: /images/backups
attach: []

# Any setting of the service, such as coldvac.jobs.threads: 4. They become arguments, so put secrets in extraEnv.
settings: {}
extraEnv: []

# These three go into the service's pod or the Job's as they stand.
extraVolumes: []
extraVolumeMounts: []
initContainers: []

containerPort: 8080
service:
  type: ClusterIP
  port: 8080
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  annotations: {}

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

probes:
  startup: {periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 150}
  # Patient, because a vacuum keeps every core busy.
  liveness: {periodSeconds: 20, timeoutSeconds: 10, failureThreshold: 6}
  readiness: {periodSeconds: 10, timeoutSeconds: 10, failureThreshold: 3}

# Runs the command line once on an existing claim. The release then holds this Job, or CronJob, and no service.
job:
  enabled: false
  # A cron expression, such as "0 3 * * *", makes it a CronJob.
  schedule: ""
  timeZone: ""
  suspend: false
  # vacuum, verify, inspect or recover
  command: vacuum
  existingClaim: ""
  # Where the PostgreSQL pod mounts the claim, so that links to pg_wal and tablespaces still hold.
  mountPath: /var/lib/postgresql/data
  # The data directory, relative to mountPath.
  dataDirectory: ""
  # The claims of this very cluster's WAL and tablespaces, each at the PostgreSQL pod's path. Links into them are followed.
  # Vouch for any other link that leaves the data directory in args, with --allow-links-into or --link.
  #   - claim: postgres-1-wal
  #     mountPath: /var/lib/postgresql/wal
  linkedClaims: []
  # Further flags of the command. [--full, --wal, none] shrinks the tables, and stops standbys and incremental backups.
  args: []
  # A second attempt recovers what a killed one left, and finishes the work.
  backoffLimit: 2
  annotations: {}

# A table's dead-TID store may take a fifth of the memory limit, so keep that at five times maintenanceWorkMem (1GB).
resources:
  requests: {cpu: "2", memory: 2Gi}
  limits: {memory: 5Gi}

# Time to reach a batch boundary and lift the fence.
terminationGracePeriodSeconds: 90
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
