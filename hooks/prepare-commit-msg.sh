pith=@BINARY@
if [ -x "$pith" ] || pith=$(command -v git-pith); then
    "$pith" hook prepare-commit-msg "$@"
fi
# Drafting never stops a commit, even if the binary is gone or killed.
exit 0
