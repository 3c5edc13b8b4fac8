#!/usr/bin/env bash
# Install the locked dependencies into .venv, and run the workflow. Outputs go below the current folder.
#   ./run.sh [OPTION ...]               the bundled studies
#   ./run.sh STUDY.yaml [OPTION ...]    a study of your own
set -euo pipefail
root=$(dirname "$0")
"$root/scripts/install.sh" base
case ${1:--} in
  -*) exec "$root/.venv/bin/python" -P -m gamelearn demo "$@" ;;
  *) exec "$root/.venv/bin/python" -P -m gamelearn run "$@" ;;
esac
