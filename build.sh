#!/usr/bin/env bash
# Builds, serves, tests or benchmarks wirelab, and installs what that needs.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/toolchain.sh

usage="usage: ./build.sh [serve [PORT] | test | bench]"

# wasm_module NAME PROFILE [CARGO FLAGS…] leaves the module and its glue in .build/NAME.
wasm_module() {
  local name=$1 profile=$2
  shift 2
  local built=target/$WASM/$profile/wirelab.wasm out=.build/$name
  cargo rustc --locked --lib --crate-type cdylib --target "$WASM" --profile "$profile" "$@"
  [[ $out/optimised.wasm -nt $built ]] && return
  wasm-bindgen "$built" --target no-modules --out-dir "$out"
  npx wasm-opt "$out/wirelab_bg.wasm" -O2 --strip-debug -o "$out/optimised.wasm"
}

site() {
  need_node_packages
  need_rust
  need_wasm_bindgen
  wasm_module core wasm --no-default-features
  wasm_module candle wasm-candle
  node scripts/bundle.js
}

case ${1:-build} in
  build)
    site
    cargo build --locked --release
    ;;
  serve)
    site
    exec npx vite preview --port "${2:-8000}"
    ;;
  test)
    site
    need_chromium
    cargo fmt --check
    npx prettier --check --log-level warn .
    npx eslint .
    npx tsc
    cargo clippy --locked --release --all-targets -- -D warnings
    cargo clippy --locked --release --lib --target "$WASM" --no-default-features -- -D warnings
    # This also builds the command that the browser tests compare with.
    cargo test --locked --release
    node --test --test-concurrency=1 tests/browser/*.test.js
    ;;
  bench)
    site
    need_chromium
    node scripts/bench.js
    ;;
  -h | --help) echo "$usage" ;;
  *)
    echo "$usage" >&2
    exit 2
    ;;
esac
