apiVersion: v2
name: coldvac
description: VACUUM for the files of a stopped PostgreSQL cluster, as a service or as a one-shot Job
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.26.0-0"
keywords: [postgresql, vacuum]
