[ -x "$earlier" ] && exec "$earlier" "$@"
exit 0
