#!/usr/bin/env bash
# Prints the folder of a nats-server that is new enough: the one on PATH, or else one that it unpacks
# into DIR from the system's own package mirror. It changes nothing outside DIR.
# XVM_NATS names the Debian release to take it from instead: trixie has the oldest, and sid the newest.
set -euo pipefail
suite=${XVM_NATS:-}
dir=${1:?usage: nats-server.sh DIR}${suite:+-$suite}
oldest=2.10.27

new_enough() {
  printf '%s\n' "$oldest" "$1" | sort --check=quiet --version-sort
}

on_path=$([ -n "$suite" ] || command -v nats-server || true)
for server in "$on_path" "$dir/usr/sbin/nats-server"; do
  if [ -x "$server" ] && new_enough "$("$server" --version | sed 's/.*: v//')"; then
    dirname "$server"
    exit
  fi
done

give_up() {
  echo "The cluster tests need nats-server $oldest or later on PATH: see https://nats.io/download" >&2
  exit 1
}
command -v apt-get >/dev/null || give_up
trap give_up ERR

work=$(mktemp -d "$dir.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
if [ -z "$suite" ] && new_enough "$(apt-cache policy nats-server | sed -n 's/.*Candidate: \([0-9.]*\).*/\1/p')"; then
  apt-get -qq download nats-server >&2
else
  # Those of later releases run on Debian 12.
  suite=${suite:-trixie}
  # shellcheck disable=SC1091
  release=$(. /etc/os-release && echo "$VERSION_CODENAME")
  mirror=$(apt-get update --print-uris | sed -n "s|^'\(.*\)/dists/$release/InRelease'.*|\1|p" | sed -n 1p)
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >sources.list
  mkdir -p lists/partial
  apt=(apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)")
  "${apt[@]}" update >&2
  "${apt[@]}" download "nats-server/$suite" >&2
fi
dpkg -x nats-server_*.deb .
# A rename, so that test processes that run side by side never see half a file.
mkdir -p "$dir/usr/sbin"
mv usr/sbin/nats-server "$dir/usr/sbin/"
echo "$dir/usr/sbin"
