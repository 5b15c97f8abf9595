[ -x "$earlier" ] && exec "$earlier" "$@"
# Git LFS cannot add its own hook while this file exists.
if [ -d "$common/lfs/objects" ] && command -v git-lfs >/dev/null; then
    exec git lfs "${0##*/}" "$@"
fi
exit 0
