{{- if not (or .Values.job.enabled .Values.access.existingSecret .Values.access.allowAnonymous) }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "coldvac.tokenSecret" .)).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "coldvac.tokenSecret" . }}
  labels: {{- include "coldvac.labels" . | nindent 4 }}
type: Opaque
data:
  {{- range $key := list .Values.access.operateTokenKey .Values.access.readTokenKey }}
  {{ $key }}: {{ get $kept $key | default (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
{{- end }}
