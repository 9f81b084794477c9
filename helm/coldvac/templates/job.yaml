{{- if .Values.job.enabled }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- /* A Job cannot be changed, so each upgrade of the release makes a new one. */}}
  name: {{ include "coldvac.fullname" . }}-{{ .Release.Revision }}
  labels: {{- include "coldvac.labels" . | nindent 4 }}
  {{- with .Values.job.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  backoffLimit: {{ int .Values.job.backoffLimit }}
  podFailurePolicy:
    rules:
      {{- /* Bad flags, a refused or damaged cluster, no room, --timeout: another attempt would not help. */}}
      - action: FailJob
        onExitCodes: {containerName: coldvac, operator: In, values: [2, 3, 4, 6, 7]}
  template:
    metadata: {{- include "coldvac.podMetadata" . | nindent 6 }}
    spec:
      restartPolicy: Never
      {{- include "coldvac.podSpec" . | nindent 6 }}
      containers:
        - {{ include "coldvac.container" . | indent 10 | trim }}
          args:
            - {{ .Values.job.command }}
            - {{ printf "%s/%s" .Values.job.mountPath .Values.job.dataDirectory | clean | quote }}
            {{- range .Values.job.args }}
            - {{ include "coldvac.text" . | quote }}
            {{- end }}
          {{- with .Values.extraEnv }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          volumeMounts:
            - name: data
              mountPath: {{ quote .Values.job.mountPath }}
            {{- include "coldvac.commonMounts" . | trim | nindent 12 }}
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: {{ required "Set job.existingClaim to the claim that holds the stopped cluster." .Values.job.existingClaim | quote }}
        {{- include "coldvac.commonVolumes" . | trim | nindent 8 }}
{{- end }}
