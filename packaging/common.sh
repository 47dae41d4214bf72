# shellcheck shell=bash
# Sourced by the scripts in this folder, from the root of the project.
source scripts/common.sh

HOST=$(rustc --print host-tuple)
VERSION=$(cargo pkgid --locked torus-life)
VERSION=${VERSION##*[#@]}

# The oldest that Rust supports: that of CentOS 7, and of manylinux2014.
export OLDEST_GLIBC=2.17

# Takes a folder, and puts its virtual environment on the path, making it if need be.
enter_environment() {
    local programs=$1/bin
    [[ $HOST != *windows* ]] || programs=$1/Scripts
    [[ -x $programs/pip ]] || python3 -m venv "$1"
    PATH=$programs:$PATH
}

# Installs what building the program or the wheel needs. On Linux, Zig then links against the oldest glibc.
prepare_build() {
    install_missing gcc libc6-dev binutils python3 python3-venv
    enter_environment "$CACHE/packaging"
    [[ $HOST == *linux-gnu ]] || return 0
    pip install --quiet --disable-pip-version-check cargo-zigbuild==0.24.1 ziglang==0.17.1
    export "CARGO_TARGET_$(tr a-z- A-Z_ <<<"$HOST")_LINKER=$PWD/packaging/zig-cc"
}

# Puts on the path the release of dist that its settings name. It runs for seconds, so it is not optimised.
prepare_dist() {
    local release
    release=$(sed -n 's/^cargo-dist-version = "\(.*\)"/\1/p' dist-workspace.toml)
    PATH=$CACHE/dist-$release/bin:$PATH
    [[ $(dist --version 2>/dev/null) != *" $release" ]] || return 0
    cargo install --locked --debug --config profile.dev.debug=false --root "$CACHE/dist-$release" "cargo-dist@$release"
}
