# shellcheck shell=bash
# Cargo for other systems, from Linux. Source this from the repository's root.

tools=${CROPMARK_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cropmark-tools}

# Installs those of these Debian packages that are missing.
need_packages() {
  dpkg --status "$@" >/dev/null 2>&1 && return
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@"
}

has_std() { [ -d "$(rustc --print sysroot)/lib/rustlib/$1" ]; }

# Usage: for_target TRIPLE COMMAND...
# Takes the standard library that rustup has installed, else conda-forge's Rust, else rustup's download.
for_target() {
  local target=$1 flags=() PATH=$PATH
  if ! has_std "$target" && command -v micromamba >/dev/null; then
    [ -x "$tools/rust/bin/cargo" ] || micromamba create -q -y -p "$tools/rust" -c conda-forge \
      {rust,rust-src,rust-std-wasm32-unknown-unknown,rust-std-aarch64-apple-darwin}=1.96.0
    PATH=$tools/rust/bin:$PATH
  elif ! has_std "$target"; then
    rustup target add "$target"
  fi
  if ! has_std "$target"; then
    local -x RUSTC_BOOTSTRAP=1
    flags=("-Zbuild-std=std,panic_abort")
  fi
  if ! has_std "$target" && [[ $target == *-musl ]]; then
    # A library that is built here lacks musl's start files, so zig's are linked.
    local -x RUSTFLAGS="-C link-self-contained=no"
  fi
  "${@:2}" --locked --target "$target" --target-dir target/cross "${flags[@]}"
}
