# Sourced by the other scripts: makes .venv, and installs into it when the pins have changed.

find_python() {
    for candidate in ${PYTHON:-python3 python3.13 python3.12 python3.11 python}; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "errorkb needs Python 3.11 or newer. Install it, or name it in PYTHON." >&2
    return 2
}

# install REQUIREMENTS_FILE
install() {
    if ! .venv/bin/python -c 'import pip' 2>/dev/null; then
        python=$(find_python)
        "$python" -m venv --clear .venv
    fi
    stamp=".venv/installed-$1"
    if ! cat requirements.txt "$1" pyproject.toml | cmp -s - "$stamp"; then
        echo "Installing $1 into .venv" >&2
        .venv/bin/python -m pip install --quiet --disable-pip-version-check -r "$1" -e . >&2
        # pip does this for every package but an editable one.
        .venv/bin/python -m compileall -q errorkb >&2
        cat requirements.txt "$1" pyproject.toml > "$stamp"
    fi
}
