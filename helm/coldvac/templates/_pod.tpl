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
automountServiceAccountToken: false
{{- /* A Service named coldvac would put COLDVAC_* variables into the environment, where they read as settings. */}}
enableServiceLinks: false
terminationGracePeriodSeconds: {{ int64 .Values.terminationGracePeriodSeconds }}
securityContext:
  runAsNonRoot: true
  runAsUser: {{ int64 .Values.runAsUser }}
  runAsGroup: {{ int64 .Values.runAsGroup }}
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
{{- end }}

{{- define "coldvac.commonVolumes" -}}
{{- range $index, $volume := .Values.attach }}
- name: attach-{{ $index }}
  persistentVolumeClaim:
    claimName: {{ quote $volume.claim }}
{{- end }}
- name: tmp
  emptyDir: {}
{{- end }}
