{{- define "coldvac.name" -}}
{{ default .Chart.Name .Values.nameOverride | trunc 63 | trimSuffix "-" }}
{{- end }}

{{/* Short enough to leave room for the Job's suffix within 63 characters. */}}
{{- define "coldvac.fullname" -}}
{{- $name := include "coldvac.name" . }}
{{- $full := ternary .Release.Name (printf "%s-%s" .Release.Name $name) (contains $name .Release.Name) }}
{{- default $full .Values.fullnameOverride | trunc 53 | trimSuffix "-" }}
{{- end }}

{{- define "coldvac.selectorLabels" -}}
app.kubernetes.io/name: {{ include "coldvac.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "coldvac.labels" -}}
{{ include "coldvac.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "coldvac.tokenSecret" -}}
{{ default (include "coldvac.fullname" .) .Values.access.existingSecret }}
{{- end }}

{{/* Empty for the namespace's default account. */}}
{{- define "coldvac.serviceAccount" -}}
{{- with .Values.serviceAccount }}
{{- if .name }}{{ .name }}{{ else if .create }}{{ include "coldvac.fullname" $ }}{{ end }}
{{- end }}
{{- end }}

{{/* One character shorter than other names, since Kubernetes adds eleven for each of its Jobs. */}}
{{- define "coldvac.cronJob" -}}
{{ include "coldvac.fullname" . | trunc 52 | trimSuffix "-" }}
{{- end }}

{{- define "coldvac.image" -}}
{{- if .Values.image.digest -}}
image: {{ printf "%s@%s" .Values.image.repository .Values.image.digest | quote }}
{{- else -}}
image: {{ printf "%s:%s" .Values.image.repository (default .Chart.AppVersion .Values.image.tag) | quote }}
{{- end }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
{{- end }}

{{/* A value as an argument. Helm reads every number as a float, and would print a million as 1e+06. */}}
{{- define "coldvac.text" -}}
{{ if kindIs "string" . }}{{ . }}{{ else }}{{ toJson . }}{{ end }}
{{- end }}
