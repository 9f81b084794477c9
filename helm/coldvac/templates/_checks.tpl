{{/* Combinations of values that the schema allows and that could not work. */}}
{{- define "coldvac.checks" -}}
{{- if gt (int .Values.replicas) 1 }}
  {{- if not .Values.externalDatabase.url }}
    {{- fail "More than one replica needs a shared job store. Set externalDatabase.url, or replicas=1." }}
  {{- end }}
  {{- if not (include "coldvac.homeIsShared" .) }}
    {{- fail "More than one replica needs a shared volume. Set persistence.accessModes={ReadWriteMany}, or persistence.existingClaim to such a claim." }}
  {{- end }}
{{- end }}
{{- if and .Values.access.allowAnonymous .Values.access.existingSecret }}
  {{- fail "access.allowAnonymous would ignore the tokens in access.existingSecret. Set only one of them." }}
{{- end }}
{{- if and .Values.persistence.chownMountPoint (or (not .Values.runAsUser) (kindIs "invalid" .Values.runAsGroup)) }}
  {{- fail "persistence.chownMountPoint has to know the owner. Set runAsUser and runAsGroup." }}
{{- end }}
{{- if eq .Values.access.operateTokenKey .Values.access.readTokenKey }}
  {{- fail "The two tokens have to differ. Give access.readTokenKey another key than access.operateTokenKey." }}
{{- end }}
{{- end }}

{{/* An existing claim is taken at its owner's word. */}}
{{- define "coldvac.homeIsShared" -}}
{{- with .Values.persistence }}
{{- if and .enabled (or .existingClaim (has "ReadWriteMany" .accessModes)) }}true{{ end }}
{{- end }}
{{- end }}
