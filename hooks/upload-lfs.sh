# Git LFS cannot add its own hook while this file exists, so upload its objects for it.
if git config filter.lfs.clean >/dev/null && ! { [ -x "${earlier-}" ] && grep -q 'lfs.* pre-push' "$earlier"; }; then
    if [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] || git config lfs.storage >/dev/null; then
        printf '%s\n' "$input" | git lfs pre-push "$@" || exit
    fi
fi
