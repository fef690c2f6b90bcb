#!/bin/bash
# Prints the chart with its default values, as plain manifests.
set -euo pipefail
cd "$(dirname "$0")/.."

echo "# Written by 'make manifests' from charts/redisha."
KUBECONFIG=/dev/null "${TOOLS:-.tools}/kubernetes-client/bin/helm" template redisha charts/redisha \
  --namespace redisha-system | sed '/^# Source: /d; /managed-by: Helm$/d; /^$/d'
