# shellcheck shell=bash
# The set-up that the other tools share. Source this file and call `set_up run`, `set_up test` or `set_up build`;
# afterwards $root is the checkout and $python its interpreter. Standard output is left to the calling tool.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
case $OSTYPE in
    msys* | cygwin*) python=$root/.venv/Scripts/python.exe ;;
    *) python=$root/.venv/bin/python ;;
esac

# What Qt loads from the system, as library:package. Libraries keep their names when Debian renames a package.
qt_libraries="
    libEGL.so.1:libegl1 libGL.so.1:libgl1 libX11-xcb.so.1:libx11-xcb1 libdbus-1.so.3:libdbus-1-3
    libfontconfig.so.1:libfontconfig1 libglib-2.0.so.0:libglib2.0-0
    libwayland-client.so.0:libwayland-client0 libwayland-cursor.so.0:libwayland-cursor0
    libxcb-cursor.so.0:libxcb-cursor0 libxcb-icccm.so.4:libxcb-icccm4 libxcb-image.so.0:libxcb-image0
    libxcb-keysyms.so.1:libxcb-keysyms1 libxcb-randr.so.0:libxcb-randr0 libxcb-render-util.so.0:libxcb-render-util0
    libxcb-shape.so.0:libxcb-shape0 libxcb-shm.so.0:libxcb-shm0 libxcb-sync.so.1:libxcb-sync1
    libxcb-util.so.1:libxcb-util1 libxcb-xfixes.so.0:libxcb-xfixes0 libxcb-xkb.so.1:libxcb-xkb1
    libxkbcommon-x11.so.0:libxkbcommon-x11-0"

set_up() {
    local purpose=$1 stamp=$root/.venv/.set-up-for-$1 wanted base complete=yes
    wanted="$root $(cat "$root/pyproject.toml" "$root/tools/constraints.txt" "$root/tools/environment.sh" | cksum)"
    if [[ -x $python && -f $stamp && $(<"$stamp") == "$wanted" ]]; then return; fi

    base=$(find_python) || fail "Python 3.11 to 3.14 is needed, and none was found on the PATH."
    if [[ -f /etc/debian_version ]]; then
        # shellcheck disable=SC2046  # One word per package.
        install_system_packages $(missing_system_packages "$base" "$purpose" | sort -u) >&2 || complete=no
    fi
    install_python_packages "$base" "$purpose" >&2
    # Without a stamp, the next start offers the system packages again.
    if [[ $complete == yes ]]; then echo "$wanted" >"$stamp"; fi
}

fail() {
    echo "$1" >&2
    exit 1
}

find_python() {
    local candidate
    for candidate in "$python" python3 python python3.{14..11}; do
        if "$candidate" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    return 1
}

missing_system_packages() {
    local base=$1 purpose=$2 libraries=$qt_libraries version present entry
    version=$("$base" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
    "$base" -c 'import ensurepip' 2>/dev/null || echo "python$version-venv"
    [[ -n $(fc-list :lang=zh-cn 2>/dev/null) ]] || printf '%s\n' fontconfig fonts-wqy-microhei
    # The tests have it recalculate an exported workbook.
    [[ $purpose != test ]] || command -v soffice >/dev/null || echo libreoffice-calc
    if [[ $purpose == build ]]; then
        [[ -d /usr/share/doc/fonts-wqy-microhei ]] || echo fonts-wqy-microhei
        command -v objdump >/dev/null || echo binutils
        # PyInstaller needs Python as a shared library, which Debian packages apart.
        if [[ $("$base" -c 'import sys; print(sys.base_prefix)') == /usr ]]; then
            libraries+=" libpython$version.so.1.0:libpython$version"
        fi
    fi
    present=$(/sbin/ldconfig -p)
    for entry in $libraries; do
        [[ $present == *"${entry%:*} "* ]] || echo "${entry#*:}"
    done
}

install_system_packages() {
    (($#)) || return 0
    local as_root=(env) answer=${NBGUI_INSTALL_SYSTEM_PACKAGES:-}
    echo "These system packages are missing: $*"
    if ((EUID != 0)); then
        as_root=(sudo env)
        if [[ -z $answer && -t 0 ]]; then read -r -p "Install them now with sudo? [y/N] " answer; fi
        if [[ $answer != [yY]* ]]; then
            echo "Going on without them. To install them: sudo apt-get install $*"
            return 1
        fi
    fi
    # One unreachable source fails the update, yet the others may still have the packages.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" </dev/null
}

install_python_packages() {
    local base=$1 purpose=$2 project=.
    [[ $purpose == run ]] || project=".[$purpose]"
    echo "Installing Python packages into .venv; the first time takes a few minutes."
    [[ $base == "$python" ]] || "$base" -m venv --clear "$root/.venv" || fail "Could not create $root/.venv."
    # An interrupted first attempt leaves an environment without pip.
    "$python" -m pip --version &>/dev/null || "$python" -m ensurepip || fail "Could not install pip into $root/.venv."
    (cd "$root" && "$python" -m pip install --quiet --disable-pip-version-check --use-pep517 \
        --constraint tools/constraints.txt --editable "$project") || fail "Could not install the Python packages."
    # pip compiles what it copies, but not an editable project.
    "$python" -m compileall -q "$root/nbgui"
}
