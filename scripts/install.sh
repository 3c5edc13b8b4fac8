#!/usr/bin/env bash
# Install requirements/NAME.txt and this package into a virtual environment, unless that is already done.
# Usage: scripts/install.sh base|dev|slurm [FOLDER]    Set PYTHON to choose the interpreter.
set -euo pipefail
cd "$(dirname "$0")/.."
lock=requirements/${1:?base, dev or slurm}.txt
venv=${2:-.venv}

done_mark=$venv/installed-$1
wanted=$(pwd -P | cat - "$lock" pyproject.toml | cksum)
[ "$(cat "$done_mark" 2>/dev/null)" = "$wanted" ] && exit

if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
  found=
  for python in ${PYTHON:+"$PYTHON"} python3 python3.14 python3.13 python3.12 python3.11; do
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && found=$python && break
  done
  "${found:?gamelearn needs Python 3.11 or later. Install it, or set PYTHON to its path.}" -m venv "$venv"
fi

echo "Installing $lock into $venv. This happens once." >&2
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check --require-hashes -r "$lock"
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation -e .
echo "$wanted" >"$done_mark"
