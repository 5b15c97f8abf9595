#!/bin/sh
# Builds git-pith, puts it on this machine and installs its hooks in a repository.
set -eu

usage() {
    cat <<'USAGE'
usage: ./install.sh [REPO] [--task ID] [--footer WHEN] [--yes] [--binary FILE]
       ./install.sh --demo [--binary FILE]

  REPO           the repository that gets the hooks (default: the current one)
  --task ID      also start this task there
  --footer WHEN  add the footer: always (the default of a first install), task or never
  --yes          ask nothing; a first install in a terminal otherwise asks two or three questions
  --binary FILE  take this binary, and build nothing
  --demo         show real commits in a scratch repository, and install nothing

The binary goes to $PITH_BIN_DIR, or ~/.local/bin.
USAGE
}

fail() {
    printf 'install.sh: %s\n' "$1" >&2
    exit 2
}

build() {
    command -v cargo >/dev/null || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    command -v cargo >/dev/null || fail 'cargo is not on PATH; install Rust and a C compiler, or pass --binary FILE'
    target=${CARGO_TARGET_DIR:-$source/target}
    cargo build --release --locked --bin git-pith --manifest-path "$source/Cargo.toml" --target-dir "$target" ||
        fail 'the build failed; it needs Rust 1.95 or newer and a C compiler'
    binary=$target/release/git-pith$exe
}

# Through a new name, so that a hook which is running now keeps a whole binary.
place_binary() {
    mkdir -p "$bin_dir"
    bin_dir=$(cd "$bin_dir" && pwd)
    installed=$bin_dir/git-pith$exe
    if ! cmp -s "$binary" "$installed"; then
        cp "$binary" "$installed.new"
        chmod 755 "$installed.new"
        mv -f "$installed.new" "$installed"
    fi
    printf 'The binary is %s\n' "$installed"
}

# `git pith --help` runs man, which looks in share/man beside a bin folder on PATH, and in man inside any other.
place_manual() {
    case $bin_dir in
        */bin) man_dir=${bin_dir%/bin}/share/man/man1 ;;
        *) man_dir=$bin_dir/man/man1 ;;
    esac
    { mkdir -p "$man_dir" && "$installed" man >"$man_dir/git-pith.1"; } ||
        printf 'The manual page was not installed; "git pith -h" works without it.\n' >&2
}

check_path() {
    case :$PATH: in
        *:"$bin_dir":* | *:"$bin_dir"/:*) ;;
        *)
            printf '%s is not on PATH. The hooks work without it, but "git pith" needs it:\n' "$bin_dir"
            printf '  export PATH="%s:%s"\n' "$bin_dir" "\$PATH"
            ;;
    esac
}

show() {
    printf '\n$ %s\n' "$1"
    sh -c "$1" 2>&1 || :
}

demo() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    mkdir "$scratch/bin" "$scratch/demo"
    cp "$binary" "$scratch/bin/git-pith$exe"
    cd "$scratch/demo"
    for name in $(env | sed -nE 's/^((GIT|PITH|WORKER_EVOLUTION)_[A-Z0-9_]*)=.*/\1/p'); do unset "$name"; done
    export PATH="$scratch/bin:$PATH" GIT_CONFIG_GLOBAL="$scratch/gitconfig" GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat
    git config --global user.name Demo
    git config --global user.email demo@example.com
    git init --quiet --initial-branch=main
    mkdir src
    printf 'def upload(data):\n    return send(data)\n' >src/client.py
    git add . && git commit --quiet --message 'feat: add the upload client'

    show 'git pith install --task task-042'
    printf '\n\ndef retry_upload(data):\n    return upload(data) or upload(data)\n' >>src/client.py
    show 'git commit -qam "Retry dropped uploads"'
    show 'git config pith.autofix true'
    show 'git commit -qam "Retry dropped uploads" && git log -1 --format=%B'
    git mv src/client.py src/uploader.py
    show "PITH_STATE='{\"projects\": 3}' git commit -q --no-edit && git pith log"
    show 'git pith check --all'
}

source=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
repo='' task='' footer='' binary='' is_demo='' ask=--ask exe=''
case $(uname -s) in MINGW* | MSYS* | CYGWIN*) exe=.exe ;; esac

while [ $# -gt 0 ]; do
    case $1 in
        --task | --footer | --binary)
            [ $# -gt 1 ] || fail "$1 needs a value"
            case $1 in
                --task) task=$2 ;;
                --footer) footer=$2 ;;
                *) binary=$2 ;;
            esac
            shift
            ;;
        --task=*) task=${1#*=} ;;
        --footer=*) footer=${1#*=} ;;
        --binary=*) binary=${1#*=} ;;
        --demo) is_demo=1 ;;
        -y | --yes) ask='' ;;
        -h | --help) usage && exit ;;
        -*) fail "unknown option $1; see ./install.sh --help" ;;
        *)
            [ -z "$repo" ] || fail 'name one repository at a time'
            repo=$1
            ;;
    esac
    shift
done

command -v git >/dev/null || fail 'git is not on PATH; install it first'
case $footer in '' | always | task | never) ;; *) fail "--footer is $footer; use always, task or never" ;; esac
[ -z "$binary" ] || [ -f "$binary" ] || fail "--binary: $binary is not a file"
if [ -n "$repo" ] && ! git -C "$repo" rev-parse --git-dir >/dev/null 2>&1; then
    fail "$repo is not a git repository; make one with 'git init', or name another"
fi
# A release archive has the binary in the place of the source.
if [ -z "$binary" ] && [ ! -f "$source/Cargo.toml" ] && [ -f "$source/git-pith$exe" ]; then
    binary=$source/git-pith$exe
fi
[ -n "$binary" ] || build

if [ -n "$is_demo" ]; then
    demo
    exit
fi

bin_dir=${PITH_BIN_DIR:-$HOME/.local/bin}
place_binary
place_manual
check_path
cd -- "${repo:-.}"
git rev-parse --git-dir >/dev/null 2>&1 ||
    fail "this folder is not a git repository, so it got no hooks; run 'git pith install' inside one"
# An earlier install has noted its binary in the config.
if [ ! -t 0 ] || git config pith.binary >/dev/null; then ask=''; fi
"$installed" install --first-footer=always ${ask:+"$ask"} ${footer:+"--footer=$footer"} ${task:+"--task=$task"}
