#!/usr/bin/env bash
# Prints the path of a Python that has NumPy 2: the one on PATH, or else that of a virtual environment
# that it makes in DIR. It changes nothing outside DIR.
set -euo pipefail
dir=${1:?usage: python-with-numpy.sh DIR}

has_numpy() {
  "$1" -c 'import numpy; assert numpy.__version__.startswith("2.")' 2>/dev/null
}

if has_numpy python3; then
  command -v python3
  exit
fi
if ! has_numpy "$dir/bin/python"; then
  trap 'echo "These tests need python3, 3.11 or later, with NumPy 2 or with venv and pip" >&2' ERR
  python3 -m venv --clear "$dir" >&2
  "$dir/bin/pip" install --quiet --disable-pip-version-check 'numpy==2.4.*' >&2
fi
echo "$dir/bin/python"
