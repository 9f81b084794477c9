{{- if not .Values.job.enabled }}
{{- include "coldvac.checks" . }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "coldvac.fullname" . }}
  labels: {{- include "coldvac.labels" . | nindent 4 }}
spec:
  replicas: {{ int .Values.replicas }}
  strategy:
    {{- /* A single replica's volume, and the embedded store on it, take one pod at a time. */}}
    type: {{ ternary "RollingUpdate" "Recreate" (gt (int .Values.replicas) 1) }}
  selector:
    matchLabels: {{- include "coldvac.selectorLabels" . | nindent 6 }}
  template:
    metadata: {{- include "coldvac.podMetadata" . | nindent 6 }}
    spec:
      {{- include "coldvac.podSpec" . | nindent 6 }}
      {{- if or .Values.persistence.chownMountPoint .Values.initContainers }}
      initContainers:
        {{- if .Values.persistence.chownMountPoint }}
        - name: chown-home
          {{- include "coldvac.image" . | nindent 10 }}
          command: [chown, "{{ int64 .Values.runAsUser }}:{{ int64 .Values.runAsGroup }}", /home-volume]
          securityContext:
            runAsNonRoot: false
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL], add: [CHOWN]}
          volumeMounts:
            - {name: home, mountPath: /home-volume}
        {{- end }}
        {{- with .Values.initContainers }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- end }}
      containers:
        - {{ include "coldvac.container" . | indent 10 | trim }}
          {{- with .Values.settings }}
          args:
            {{- range $name, $value := . }}
            - {{ printf "--%s=%s" $name (include "coldvac.text" $value) | quote }}
            {{- end }}
          {{- end }}
          env: {{- include "coldvac.serviceEnv" . | nindent 12 }}
          ports:
            - name: http
              containerPort: {{ int .Values.containerPort }}
          {{- range $probe, $group := dict "startup" "liveness" "liveness" "liveness" "readiness" "readiness" }}
          {{ $probe }}Probe:
            httpGet: {path: /actuator/health/{{ $group }}, port: http}
            {{- toYaml (get $.Values.probes $probe) | nindent 12 }}
          {{- end }}
          volumeMounts:
            - name: home
              mountPath: {{ quote .Values.persistence.mountPath }}
            {{- include "coldvac.commonMounts" . | trim | nindent 12 }}
      volumes:
        - name: home
          {{- if .Values.persistence.enabled }}
          persistentVolumeClaim:
            claimName: {{ default (include "coldvac.fullname" .) .Values.persistence.existingClaim | quote }}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- include "coldvac.commonVolumes" . | trim | nindent 8 }}
{{- end }}
