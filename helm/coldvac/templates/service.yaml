{{- if not .Values.job.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "coldvac.fullname" . }}
  labels: {{- include "coldvac.labels" . | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "coldvac.selectorLabels" . | nindent 4 }}
  ports:
    - name: http
      port: {{ int .Values.service.port }}
      targetPort: http
{{- end }}
