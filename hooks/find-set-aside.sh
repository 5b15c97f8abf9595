kept="${0%/*}"/../@KEPT@
earlier="$kept"/@HOOK@
# The earlier hook looks for its helpers beside itself, so link any that are new.
for file in "${0%/*}"/* "${0%/*}"/.[!.]*; do
    name=${file##*/}
    case $name in *.sample | .git* | .pith* | prepare-commit-msg | commit-msg | pre-push | pre-receive) continue ;; esac
    if [ -e "$file" ] && [ ! -e "$kept/$name" ]; then
        MSYS=winsymlinks:nativestrict ln -s ../@HOOKS@/"$name" "$kept/$name" 2>/dev/null
    fi
done
