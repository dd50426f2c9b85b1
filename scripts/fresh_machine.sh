#!/usr/bin/env bash
# Runs the README's two commands, as written, on a new Debian: in a debootstrap root, as a user who
# is not root, from a clone of HEAD in a path with spaces. It needs root and debootstrap.
#
# Usage: scripts/fresh_machine.sh SUITE [FOLDER [COMMAND...]]
#   SUITE    bookworm (Debian 12) or trixie (Debian 13)
#   FOLDER   where to keep the root. If it is there already, it is used again, and is not fresh.
#   COMMAND  shell commands to run instead of the README's
# MIRROR names another Debian mirror.
set -euo pipefail

project=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
checkout="/home/stranger/my projects/pqrv bench"
marker=etc/pqrvbench-fresh-machine

fail() {
    echo "error: $*" >&2
    exit 2
}

# A Debian with only what it takes to clone a Python project and to install packages.
create() {
    debootstrap --variant=minbase --include=ca-certificates,git,python3,sudo "$suite" "$root" \
        "${MIRROR:-http://deb.debian.org/debian}" >&2
    # Behind a proxy that signs its own certificates, the root must trust what this machine does.
    cp -r /usr/local/share/ca-certificates "$root/usr/local/share/"
    cp /etc/hosts "$root/etc/"
    printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d" # packages start no service
    chmod +x "$root/usr/sbin/policy-rc.d"
    chroot "$root" update-ca-certificates >&2
    chroot "$root" useradd --create-home --shell /bin/bash stranger
    echo 'stranger ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/stranger"
    echo "$suite" >"$root/$marker"
}

# The mounts and the processes end with the namespaces, so deleting the root touches nothing else.
as_stranger() {
    # shellcheck disable=SC2016
    unshare --mount --pid --fork --kill-child bash -c '
        set -e
        mount --bind "$1" "$1"
        mount -t proc proc "$1/proc"
        mount --rbind /sys "$1/sys"
        mount -t tmpfs tmpfs "$1/dev/shm"
        mount -t devpts -o newinstance,ptmxmode=666,gid=5 devpts "$1/dev/pts"
        cd "$1"
        pivot_root . mnt
        umount --lazy /mnt
        setpriv --reuid stranger --regid stranger --init-groups --reset-env \
            env LANG=C.UTF-8 TERM=dumb PIP_CERT=/etc/ssl/certs/ca-certificates.crt bash -ec "cd; $2"
    ' - "$root" "$1"
}

press_enter() {
    while IFS= read -r -d ']' text; do
        if [[ $text == *'[Y/n' ]]; then echo; fi
    done
}

# On a terminal, with Enter pressed at each question.
type_in() {
    local started=$SECONDS
    echo "== $suite: $1" >&2
    as_stranger "cd ${checkout@Q}; script --quiet --return --command ${1@Q} /dev/null" <"$keys" |
        tee >(cat >&2) | press_enter >"$keys"
    echo "== $suite: passed in $((SECONDS - started)) s: $1" >&2
}

(($#)) || fail "name a suite, such as bookworm or trixie"
((EUID == 0)) || fail "debootstrap needs root"
command -v debootstrap >/dev/null || fail "install the package debootstrap"
suite=$1
if (($# > 1)); then
    root=$(realpath -m "$2")
else
    root=$(mktemp -d)
    chmod 755 "$root"
    trap 'rm -rf --one-file-system "$root"' EXIT
fi
commands=("${@:3}")
if ((${#commands[@]} == 0)); then
    mapfile -t commands < <(sed -n '/^```sh$/,/^```$/{/^```$/q;/^```/d;s/ *#.*//;p}' "$project/README.md")
    ((${#commands[@]} == 2)) || fail "the README's first block does not hold two commands"
fi

if [[ ! -f $root/$marker ]]; then
    [[ -z $(ls -A "$root" 2>/dev/null) ]] || fail "$root is not empty, and is no root of this script's"
    create
fi
[[ $(<"$root/$marker") == "$suite" ]] || fail "$root holds $(<"$root/$marker"), not $suite"

keys=$root/tmp/keys
[[ -p $keys ]] || mkfifo "$keys"
git -C "$project" bundle create --quiet "$root/tmp/head.bundle" HEAD
as_stranger "git init --quiet --initial-branch main ${checkout@Q}
    cd ${checkout@Q}; git fetch --quiet /tmp/head.bundle; git reset --quiet --hard FETCH_HEAD"
for command in "${commands[@]}"; do type_in "$command"; done
