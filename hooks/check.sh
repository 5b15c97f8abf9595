pith=@BINARY@
if [ -x "$pith" ] || pith=$(command -v git-pith); then
    exec "$pith" hook @HOOK@ "$@"
fi
@MISSING@
