{{/* What the service's pod and the one-shot Job's have in common. */}}

{{- define "coldvac.podMetadata" -}}
labels:
  {{- include "coldvac.labels" . | nindent 2 }}
  {{- with .Values.podLabels }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- with .Values.podAnnotations }}
annotations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "coldvac.podSpec" -}}
automountServiceAccountToken: {{ default false .Values.serviceAccount.automountToken }}
{{- with include "coldvac.serviceAccount" . }}
serviceAccountName: {{ quote . }}
{{- end }}
{{- /* A Service named coldvac would put COLDVAC_* variables into the environment, where they read as settings. */}}
enableServiceLinks: false
terminationGracePeriodSeconds: {{ int64 .Values.terminationGracePeriodSeconds }}
securityContext:
  runAsNonRoot: true
  {{- range $key := list "runAsUser" "runAsGroup" }}
  {{- /* As a number, null would be 0, which is root. */}}
  {{- if not (kindIs "invalid" (index $.Values $key)) }}
  {{ $key }}: {{ int64 (index $.Values $key) }}
  {{- end }}
  {{- end }}
  {{- with .Values.supplementalGroups }}
  supplementalGroups: {{ toJson . }}
  {{- end }}
  seccompProfile:
    type: RuntimeDefault
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $key := list "nodeSelector" "tolerations" "affinity" }}
{{- with get $.Values $key }}
{{ $key }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{- define "coldvac.container" -}}
name: coldvac
{{ include "coldvac.image" . }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
resources: {{- toYaml .Values.resources | nindent 2 }}
{{- end }}

{{- define "coldvac.commonMounts" -}}
{{- range $index, $volume := .Values.attach }}
- name: attach-{{ $index }}
  mountPath: {{ quote $volume.mountPath }}
  readOnly: {{ default false $volume.readOnly }}
{{- end }}
- name: tmp
  mountPath: /tmp
{{- with .Values.extraVolumeMounts }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "coldvac.commonVolumes" -}}
{{- range $index, $volume := .Values.attach }}
- name: attach-{{ $index }}
  persistentVolumeClaim:
    claimName: {{ quote $volume.claim }}
{{- end }}
- name: tmp
  emptyDir: {}
{{- with .Values.extraVolumes }}
{{ toYaml . }}
{{- end }}
{{- end }}
