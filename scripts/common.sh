# shellcheck shell=bash
# Sourced by the other scripts: gets the system packages and the binary that they need.

# A linker, the Vulkan and GL drivers, and what the window loads at run time.
# shellcheck disable=SC2034 # The scripts that source this one use it.
RUN_PACKAGES=(gcc libc6-dev libvulkan1 mesa-vulkan-drivers libegl1 libegl-mesa0 libgl1-mesa-dri
    libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)

# For toolchains and the like, which every checkout shares.
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/torus-life
TARGET=${CARGO_TARGET_DIR:-$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/target}
[[ $TARGET == /* ]] || TARGET=$PWD/$TARGET

# Those that `scripts/check-targets` checks unless it is given others.
# shellcheck disable=SC2034
CHECKED_TARGETS=(x86_64-pc-windows-msvc aarch64-apple-darwin)

# For cargo: the dev profile's quickly built dependencies, under a library that has no assertions, as in a release.
WITHOUT_ASSERTIONS=()
for package in torus-life torus-life-core torus-life-cpu; do
    WITHOUT_ASSERTIONS+=(--config "profile.dev.package.$package.debug-assertions=false"
        --config "profile.dev.package.$package.overflow-checks=false")
done

# For a machine where rustup cannot add targets. conda-forge has this release for all of them.
CONDA_RUST_RELEASE=1.96.0
CONDA_RUST=$CACHE/rust-$CONDA_RUST_RELEASE

# Installs those of its arguments that are missing. On a system without apt it does nothing.
install_missing() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing system packages: ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    # One broken source must not stop packages that the others have.
    ${as_root[@]+"${as_root[@]}"} apt-get update -qq >&2 || true
    ${as_root[@]+"${as_root[@]}"} env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Takes a folder, and installs packages from conda-forge in it.
add_from_conda() {
    if ! command -v micromamba >/dev/null; then
        echo "This needs micromamba, to get from conda-forge: ${*:2}" >&2
        return 1
    fi
    local verb=create
    [[ ! -d $1/conda-meta ]] || verb=install
    micromamba "$verb" --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" >&2
}

# Puts on the path a Rust that has the standard library for each of these targets.
add_targets() {
    local target missing=()
    for target; do
        [[ -d $CONDA_RUST/lib/rustlib/$target ]] || missing+=("rust-std-$target")
    done
    if ((${#missing[@]})); then
        rustup target add "$@" && return
        echo "rustup could not add the targets, so Rust $CONDA_RUST_RELEASE comes from conda-forge." >&2
        add_from_conda "$CONDA_RUST" "rust=$CONDA_RUST_RELEASE" "${missing[@]}"
    fi
    PATH=$CONDA_RUST/bin:$PATH
}

# Writes every shader to a folder, as WGSL and as the HLSL that wgpu makes of it.
export_shaders() {
    EXPORT_SHADERS=$1 cargo test --locked --quiet --lib -- is_portable
}

# Runs a command of cargo's on the site's WebAssembly, in the folder for other targets, whose Rust may be another.
cargo_for_web() (
    add_targets wasm32-unknown-unknown
    # Flags from the environment would take the place of those in .cargo/config.toml.
    unset RUSTFLAGS
    cargo "$1" --locked --package torus-life-web --target wasm32-unknown-unknown \
        --target-dir "$TARGET/cross" "${@:2}"
)

# Builds the release binary, unless TORUS_LIFE names one, and leaves its path in that variable.
build_release() {
    [[ -z ${TORUS_LIFE:-} ]] || return 0
    local root
    root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
    cargo build --release --locked --manifest-path "$root/Cargo.toml"
    TORUS_LIFE=$TARGET/release/torus-life
}

# Activates the virtual environment that the Python package is tested in, and makes it if need be.
enter_python_environment() {
    export CARGO_TARGET_DIR=$TARGET
    [[ -x $CARGO_TARGET_DIR/python/bin/pip ]] || python3 -m venv "$CARGO_TARGET_DIR/python"
    # shellcheck source=/dev/null
    source "$CARGO_TARGET_DIR/python/bin/activate"
}

# Builds the site, and exports what `crates/web/tests/rig.js` needs to open it in Chromium.
prepare_browser() {
    local packages=()
    command -v npm >/dev/null || packages+=(nodejs npm)
    [[ -n ${CHROMIUM:-} ]] || packages+=(chromium)
    install_missing ${packages[@]+"${packages[@]}"}
    if ! CHROMIUM=$(command -v "${CHROMIUM:-chromium}"); then
        echo "This needs chromium on the path, or the path of a Chromium or Chrome in CHROMIUM." >&2
        return 1
    fi
    npm ci --prefix crates/web --no-audit --no-fund --loglevel error
    SITE=$TARGET/site
    scripts/web build "$SITE"
    export CHROMIUM SITE
}

# Moves to an empty folder, which is removed when the script ends.
enter_scratch_folder() {
    SCRATCH=$(mktemp -d)
    trap 'rm -rf "$SCRATCH"' EXIT
    cd "$SCRATCH" || exit
}

# Takes a name and a formula. What is reported is the median of all the values recorded under a name.
record() {
    awk -v name="$1" "BEGIN { printf \"%s\t%e\n\", name, $2 }" >>figures
}

print_medians() {
    awk -F'\t' '!seen[$1]++ { print $1 }' figures | while IFS= read -r name; do
        awk -F'\t' -v name="$name" '$1 == name { print $2 }' figures | sort -g | awk -v name="$name" '
            { value[NR] = $1 }
            END { printf "%-48s %9.3g  (%.3g to %.3g)\n", name, value[int((NR + 1) / 2)], value[1], value[NR] }'
    done
}
