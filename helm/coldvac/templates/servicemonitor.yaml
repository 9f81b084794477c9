{{- if and (not .Values.job.enabled) .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "coldvac.fullname" . }}
  labels:
    {{- include "coldvac.labels" . | nindent 4 }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels: {{- include "coldvac.selectorLabels" . | nindent 6 }}
  endpoints:
    - port: http
      path: /actuator/prometheus
      interval: {{ .Values.serviceMonitor.interval }}
      {{- if not .Values.access.allowAnonymous }}
      authorization:
        type: Bearer
        credentials:
          name: {{ include "coldvac.tokenSecret" . | quote }}
          key: {{ quote .Values.access.readTokenKey }}
      {{- end }}
{{- end }}
