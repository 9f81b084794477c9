{{/* One run of the command line, for the Job and the CronJob. */}}
{{- define "coldvac.jobSpec" -}}
backoffLimit: {{ int .Values.job.backoffLimit }}
podFailurePolicy:
  rules:
    {{- /* Bad flags, a refused or damaged cluster, no room, --timeout: another attempt would not help. */}}
    - action: FailJob
      onExitCodes: {containerName: coldvac, operator: In, values: [2, 3, 4, 6, 7]}
template:
  metadata: {{- include "coldvac.podMetadata" . | nindent 4 }}
  spec:
    restartPolicy: Never
    {{- include "coldvac.podSpec" . | nindent 4 }}
    {{- with .Values.initContainers }}
    initContainers: {{- toYaml . | nindent 6 }}
    {{- end }}
    containers:
      - {{ include "coldvac.container" . | indent 8 | trim }}
        args:
          - {{ .Values.job.command }}
          - {{ printf "%s/%s" .Values.job.mountPath .Values.job.dataDirectory | clean | quote }}
          {{- range .Values.job.linkedClaims }}
          - {{ printf "--allow-links-into=%s" .mountPath | quote }}
          {{- end }}
          {{- range .Values.job.args }}
          - {{ include "coldvac.text" . | quote }}
          {{- end }}
        {{- with .Values.extraEnv }}
        env: {{- toYaml . | nindent 10 }}
        {{- end }}
        volumeMounts:
          - name: data
            mountPath: {{ quote .Values.job.mountPath }}
          {{- range $index, $linked := .Values.job.linkedClaims }}
          - name: linked-{{ $index }}
            mountPath: {{ quote $linked.mountPath }}
          {{- end }}
          {{- include "coldvac.commonMounts" . | trim | nindent 10 }}
    volumes:
      - name: data
        persistentVolumeClaim:
          claimName: {{ required "Set job.existingClaim to the claim that holds the stopped cluster." .Values.job.existingClaim | quote }}
      {{- range $index, $linked := .Values.job.linkedClaims }}
      - name: linked-{{ $index }}
        persistentVolumeClaim:
          claimName: {{ quote $linked.claim }}
      {{- end }}
      {{- include "coldvac.commonVolumes" . | trim | nindent 6 }}
{{- end }}
