#!/bin/sh
# Installs whichever of the given Debian or Ubuntu packages are missing, and says so.
set -eu

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. If a step fails, install your system's equivalents of: $*"
    exit 0
fi

missing=
for package in "$@"; do
    # Newer releases have renamed some libraries with "t64".
    dpkg-query -W -f '${Status}\n' "$package" "${package}t64" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing missing system packages:$missing"
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
