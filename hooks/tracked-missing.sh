elif grep -qs '"git-pith"' package.json || git config pith.binary | grep -q node_modules; then
    echo "warning: git-pith is not installed, so the message was not checked; run 'npm install'" >&2
else
    echo "warning: git-pith is not installed, so the message was not checked; install it and run 'git pith install'" >&2
