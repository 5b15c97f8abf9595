common=.git
[ -d .git ] || common=$(git rev-parse --git-common-dir)
earlier="$common/hooks/${0##*/}"
