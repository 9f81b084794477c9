{{- if and .Values.job.enabled (not .Values.job.schedule) }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- /* A Job cannot be changed, so each upgrade of the release makes a new one. */}}
  name: {{ include "coldvac.fullname" . }}-{{ .Release.Revision }}
  labels: {{- include "coldvac.labels" . | nindent 4 }}
  {{- with .Values.job.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec: {{- include "coldvac.jobSpec" . | nindent 2 }}
{{- end }}
