# Runs its arguments with Python 3.11 or newer. The project's own comes first: version managers' shims are slow.
for python in "$(dirname -- "$0")/../.venv/bin/python" python3 python3.14 python3.13 python3.12 python3.11 python; do
    if "$python" -I -S -c 'import sys; sys.exit(sys.version_info < (3, 11))' </dev/null >/dev/null 2>&1; then
        exec "$python" "$@"
    fi
done
echo "ibgamer needs Python 3.11 or newer on PATH. Install it from https://www.python.org/downloads/" \
    "or your system's packages, then run this again." >&2
exit 2
