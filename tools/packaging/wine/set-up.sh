# shellcheck shell=bash
# Wine and a Windows Python, inside a small Debian 13 of their own, as older releases have too old a Wine.
# Source this file after tools/environment.sh and call `set_up_wine`; then `in_debian` and `in_wine` run commands.

cache=$(realpath -m "${NBGUI_WINDOWS_CACHE:-${root:?}/build/windows}")
debian=$cache/debian
recipe=$root/tools/packaging/wine

# Paths as seen from inside.
drive_c=/wine/drive_c
source_copy=$drive_c/source

python_version=3.12
icu_version=78
# These have no wheel, but are plain Python, so one made here will do.
source_only_libraries=(jieba liac-arff odfpy)
# pip decides what a library requires by the system that it runs on, even when it installs for another.
windows_only_libraries=(colorama pefile pywin32-ctypes tzdata)

set_up_wine() {
    [[ -f /etc/debian_version && $(uname -m) == x86_64 ]] || fail "This needs Debian or Ubuntu on x86-64."
    ((EUID == 0)) || fail "This needs root, to enter a Debian of its own. Run it with sudo."
    command -v micromamba >/dev/null || fail "This needs micromamba on the PATH, to fetch a Windows Python."
    mkdir -p "$cache"
    exec {lock}>"$cache/lock"
    flock --nonblock "$lock" || fail "Another build is using $cache."

    unless_done install_debian
    unless_done prepare_wine "$python_version $icu_version" "$(cat "$recipe/mscms.s" "$recipe/settings.reg")"
    unless_done install_libraries "$(cat "$cache/prepare_wine.done" "$root/pyproject.toml" "$root/tools/constraints.txt")"
    start_afresh
}

# Runs a step of the set-up, unless it has already finished with the same code and the same inputs.
unless_done() {
    local step=$1 stamp=$cache/$1.done wanted
    wanted=$({ declare -f "$step" && echo "$@"; } | cksum)
    if [[ -f $stamp && $(<"$stamp") == "$wanted" ]]; then return; fi
    rm -f "$stamp"
    echo "Setting up: ${step//_/ }."
    "$step"
    echo "$wanted" >"$stamp"
}

# The command's mounts and processes are its own, so none outlasts it, however it ends.
isolated() {
    unshare --mount --pid --fork --kill-child "$@"
}

in_debian() {
    # shellcheck disable=SC2016  # The inner shell expands these.
    local enter='mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && mount --rbind /sys "$0/sys" &&
        chroot "$0" "$@"'
    isolated --net --ipc sh -c "$enter" "$debian" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/bin "$@"
}

in_wine() {
    in_debian /usr/local/bin/session "$@"
}

install_debian() {
    local missing=()
    command -v debootstrap >/dev/null || missing+=(debootstrap)
    [[ -f /usr/share/keyrings/debian-archive-keyring.gpg ]] || missing+=(debian-archive-keyring)
    install_system_packages "${missing[@]}"
    rm -rf "$debian" "$cache"/*.done
    isolated debootstrap --variant=minbase trixie "$debian" >"$cache/debian.log" || fail "See $cache/debian.log."
    isolated chroot "$debian" env DEBIAN_FRONTEND=noninteractive LC_ALL=C \
        apt-get install --yes --no-install-recommends wine wine64 xvfb xauth nsis binutils-mingw-w64-x86-64 \
        libfreetype6 libfontconfig1 fonts-liberation fonts-wqy-microhei \
        &>>"$cache/debian.log" || fail "See $cache/debian.log."
    rm "$debian"/var/cache/apt/archives/*.deb
}

prepare_wine() {
    local c=$debian$drive_c
    rm -rf "$debian/wine" "$cache/icu" "$cache/install_libraries.done"
    install "$recipe/session" "$debian/usr/local/bin"
    mkdir -p "$debian$source_copy"
    cp "$recipe/settings.reg" "$c"
    in_wine wineboot --init
    cp "$debian"/usr/share/fonts/truetype/{liberation/LiberationSans-*,wqy/*} "$c/windows/Fonts"

    fetch_for_windows "$c/python" "python=$python_version"
    # pip lands in lib/, which to Windows is the same name as Lib/.
    rm -rf "${c:?}/python/lib" "${c:?}/python/bin"
    # The notices are gathered from this file, which in python.org's build also covers OpenSSL, zlib and the rest.
    find "$cache"/conda/pkgs -path '*/info/licenses/*' -type f -printf '%P\n' |
        grep -vE '(^|/)(icu|pip|setuptools|wheel|packaging)-|\.(DOCX|RTF)$' | sort |
        (cd "$cache/conda/pkgs" && xargs -d '\n' tail -v -n +1) |
        sed -E 's|^==> (.*/)?([^/]+)/info/licenses/.*|\2:|' >"$c/python/LICENSE.txt"

    # NumPy calls functions that Wine's C runtime lacks.
    cp "$c/python/ucrtbase.dll" "$c/windows/system32"

    # Qt calls Windows' ICU, which Wine lacks. The usual build has the same functions, with a version in each name.
    fetch_for_windows "$cache/icu" "icu=$icu_version"
    cp "$cache/icu/Library/bin"/icu{uc,dt}"$icu_version.dll" "$c/windows/system32"
    {
        echo EXPORTS
        in_debian x86_64-w64-mingw32-objdump -p "$drive_c/windows/system32/icuuc$icu_version.dll" |
            sed -nE "s/.* (ucnv_\w+|UCNV_\w+)_$icu_version$/\1 = icuuc$icu_version.\1_$icu_version/p"
    } >"$debian/tmp/icuuc.def"
    link_system_library icuuc /tmp/icuuc.def

    cp "$recipe/mscms.s" "$debian/tmp"
    in_debian x86_64-w64-mingw32-as -o /tmp/mscms.o /tmp/mscms.s
    link_system_library mscms /tmp/mscms.o

    in_wine reg import 'C:\settings.reg'
    tar -C "$debian/wine" -cf "$cache/new-user.tar" user.reg drive_c/users
}

fetch_for_windows() {
    micromamba create --yes --quiet --root-prefix "$cache/conda" --platform win-64 \
        --override-channels --channel conda-forge --prefix "$1" "$2"
}

link_system_library() {
    in_debian x86_64-w64-mingw32-ld --shared --entry 0 -o "$drive_c/windows/system32/$1.dll" "$2"
}

install_libraries() {
    local packages=$debian$drive_c/python/Lib/site-packages wheels=$cache/wheels base project
    local options=(--quiet --disable-pip-version-check --constraint "$root/tools/constraints.txt")
    base=$(find_python) || fail "Python 3.11 or later is needed, and none was found on the PATH."
    "$base" -c 'import ensurepip' 2>/dev/null || install_system_packages python3-venv
    "$base" -m venv --clear "$cache/pip"
    rm -rf "$packages" "$wheels"
    "$cache/pip/bin/pip" wheel "${options[@]}" --use-pep517 --no-deps --wheel-dir "$wheels" \
        "$root" "${source_only_libraries[@]}"
    project=("$wheels"/nbgui-*.whl)
    "$cache/pip/bin/pip" install "${options[@]}" --target "$packages" --find-links "$wheels" --no-compile \
        --platform win_amd64 --python-version "$python_version" --only-binary :all: --root-user-action ignore \
        "${project[0]}[test,build]" "${windows_only_libraries[@]}"
    # Only the project's list of requirements is kept. Its code comes from the copy of the checkout.
    rm -r "$packages/nbgui"
    printf '%s\n' 'C:\source' >"$packages/nbgui.pth"
}

# Each run has a new Windows user, and a copy of the checkout, which keeps its build apart from the Linux one.
start_afresh() {
    rm -rf "${debian:?}$source_copy" "${debian:?}$drive_c/users"
    tar -C "$debian/wine" -xf "$cache/new-user.tar"
    mkdir "$debian$source_copy"
    install "$recipe/session" "$debian/usr/local/bin"
    tar -C "$root" --exclude __pycache__ -c main.py pyproject.toml {README,CHANGELOG}.md docs nbgui resources tests tools |
        tar -C "$debian$source_copy" -x
}
