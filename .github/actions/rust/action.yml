name: Rust
description: Makes the oldest Rust that Cargo.toml allows the default, so that a new release's lints fail nothing
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        release=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        rustup toolchain install "$release" --profile minimal --no-self-update
        rustup default "$release"
