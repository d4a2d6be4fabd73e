# Sourced by a test script, which then runs in an empty directory of its own. `here` is the script's
# folder. hwkit_script_test sets HWKIT, the program under test, and HWKIT_CACHE.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null || true; rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAILED: $*"
    tail -n 30 out err 2>/dev/null
    exit 1
}

# exits STATUS COMMAND... keeps what the command prints in `out` and `err`.
exits() {
    local status=0
    "${@:2}" >out 2>err || status=$?
    [ "$status" = "$1" ] || fail "${*:2} gave status $status, not $1"
}

# expect STATUS ARGUMENT... is the same for hwkit.
expect() {
    exits "$1" "$HWKIT" "${@:2}"
}

# has FILE PATTERN... and lacks FILE PATTERN take extended regular expressions.
has() {
    local pattern
    for pattern in "${@:2}"; do
        grep -Eq -- "$pattern" "$1" || fail "$1 lacks '$pattern', and ends:"$'\n'"$(tail -n 30 "$1")"
    done
}

lacks() {
    ! grep -Eq -- "$2" "$1" || fail "$1 has '$2'"
}

# figure FILE KEY prints a number from a --json file.
figure() {
    sed -n "s/^  \"$2\": \([0-9]*\).*/\1/p" "$1"
}

# damage FILE.v SED_ARGUMENT... leaves an edited copy in damaged.v.
damage() {
    sed "${@:2}" "$1" >damaged.v
    ! cmp -s "$1" damaged.v || fail "the edit changes nothing: ${*:2}"
}

# same FILE FILE
same() {
    cmp -s "$1" "$2" || fail "$1 and $2 differ:"$'\n'"$(diff -u "$1" "$2" | head -n 30)"
}
