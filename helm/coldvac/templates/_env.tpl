{{- define "coldvac.serviceEnv" -}}
- name: SERVER_ADDRESS
  value: 0.0.0.0
- name: SERVER_PORT
  value: {{ int .Values.containerPort | quote }}
- name: COLDVAC_HOME
  value: {{ quote .Values.persistence.mountPath }}
{{- with .Values.attach }}
{{- $roots := list }}
{{- range . }}{{ $roots = append $roots .mountPath }}{{ end }}
- name: COLDVAC_ATTACH_ROOTS
  value: {{ join "," $roots | quote }}
{{- end }}
{{- if .Values.access.allowAnonymous }}
- name: COLDVAC_ACCESS_ALLOW_ANONYMOUS
  value: "true"
{{- else }}
- name: COLDVAC_ACCESS_OPERATE_TOKEN
  valueFrom:
    secretKeyRef:
      name: {{ include "coldvac.tokenSecret" . | quote }}
      key: {{ quote .Values.access.operateTokenKey }}
- name: COLDVAC_ACCESS_READ_TOKEN
  valueFrom:
    secretKeyRef:
      name: {{ include "coldvac.tokenSecret" . | quote }}
      key: {{ quote .Values.access.readTokenKey }}
      optional: true
{{- end }}
{{- with .Values.externalDatabase }}
{{- if .url }}
- name: SPRING_DATASOURCE_URL
  value: {{ quote .url }}
- name: SPRING_DATASOURCE_USERNAME
  value: {{ quote .username }}
{{- if .existingSecret }}
- name: SPRING_DATASOURCE_PASSWORD
  valueFrom:
    secretKeyRef:
      name: {{ quote .existingSecret }}
      key: {{ quote .passwordKey }}
{{- end }}
{{- end }}
{{- end }}
{{- with .Values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end }}
