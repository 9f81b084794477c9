{{- if .Values.job.schedule }}
{{- if not .Values.job.enabled }}
  {{- fail "job.schedule would be ignored by the service. Set job.enabled=true, or give the image an autovacuum policy." }}
{{- end }}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "coldvac.cronJob" . }}
  labels: {{- include "coldvac.labels" . | nindent 4 }}
  {{- with .Values.job.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  schedule: {{ quote .Values.job.schedule }}
  {{- with .Values.job.timeZone }}
  timeZone: {{ quote . }}
  {{- end }}
  suspend: {{ default false .Values.job.suspend }}
  concurrencyPolicy: Forbid
  {{- /* A run that was missed must not start hours later, when the server may be back. */}}
  startingDeadlineSeconds: 300
  jobTemplate:
    metadata:
      labels: {{- include "coldvac.labels" . | nindent 8 }}
    spec: {{- include "coldvac.jobSpec" . | nindent 6 }}
{{- end }}
