#!/usr/bin/env bash
# Installs the engines that `race` compares xvm with, in a few minutes. Those that apt lacks go
# into DIR/bin (default ~/.cache/xvm-peers, where `race` looks).
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=${1:-$HOME/.cache/xvm-peers}

if ! type luajit clang wasm-ld >/dev/null 2>&1; then
  apt=(apt-get -qq -y)
  [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install luajit clang lld
fi
if [ ! -x "$root/bin/wasmi" ]; then
  cargo install wasmi_cli --version 2.0.0 --locked --root "$root" \
    --no-default-features --features stable,run,validate,auto-dispatch
fi
if [ ! -x "$root/bin/sf-run" ]; then
  # Built from a copy, so that no lock file or target folder is left among the sources.
  copy=$(mktemp -d)
  trap 'rm -rf "$copy"' EXIT
  cp -r "$here/sf-run/." "$copy"
  cargo install --path "$copy" --root "$root"
fi
if [ ! -x "$root/bin/wasmtime-python" ]; then
  # Its makers' wheel saves a long build.
  python3 -m venv "$root/wasmtime"
  "$root/wasmtime/bin/pip" install --quiet wasmtime==51.0.0
  printf '#!/bin/sh\nexec "%s" "$@"\n' "$root/wasmtime/bin/python" >"$root/bin/wasmtime-python"
  chmod +x "$root/bin/wasmtime-python"
fi
echo "The peers are in $root/bin"
