find_pith() {
    # npm's package for this platform needs no Node. The joined names of several match no file.
    pith=
    for file in node_modules/git-pith/../git-pith-*/bin/git-pith*; do pith=$pith$file; done
    [ -x "$pith" ] && return
    pith=git-pith
    command -v git-pith >/dev/null && return
    pith=$(git config pith.binary) && [ -x "$pith" ]
}
if find_pith; then
    "$pith" hook @HOOK@ "$@" || @ON_FAILURE@
@OTHERWISE@fi
