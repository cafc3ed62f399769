#!/usr/bin/env bash
# Builds, serves, tests or benchmarks wirelab, and installs what that needs.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/toolchain.sh
source scripts/modules.sh

usage="usage: ./build.sh [site | draft | serve [PORT] | wheel | test [BROWSER_TEST…] | bench [PART…] | results [STUDY…] | fuzz [READER…]]"

# Runs each command line at the same time as the others. It fails once all have ended, if any did.
together() {
  local line job jobs=() failed=0
  for line; do
    (eval "$line") &
    jobs+=($!)
  done
  for job in "${jobs[@]}"; do wait "$job" || failed=1; done
  return $failed
}

# site [COMMAND_LINE…] runs those beside it, since each build has long stretches on one core.
site() {
  need_rust
  together need_node_packages build_bindgen
  together viewer_module trainer_modules list_crate_licences "$@"
  node scripts/bundle.js
}

build_command() { cargo build --locked --release --quiet; }

# The site comes first, since the wheel carries its script.
build_wheel() {
  need_python || fail "Python 3.10 or later is needed."
  rm -f target/wheels/*.whl
  MATURIN_NO_MISSING_BUILD_BACKEND_WARNING=1 .tools/python/bin/maturin build --release --quiet --out target/wheels
}

# As a user would have it, apart from the checkout.
install_wheel() {
  build_wheel
  .tools/python/bin/pip install --quiet --force-reinstall --no-deps target/wheels/*.whl
}

# Enough to train, with one module that is not yet tuned.
draft_site() {
  need_rust
  together need_node_packages build_bindgen compile_simd
  node scripts/bundle.js --draft
}

test_all() {
  # Downloads overlap with the build. What fails there is tried again after it, and says why.
  (need_test_tools) &>/dev/null &
  local downloads=$!
  # Clippy stands in for rustc on wirelab's own code, which spares it a pass over the libraries.
  need_rust
  RUSTC_WORKSPACE_WRAPPER=$(command -v clippy-driver) || fail "Clippy is needed."
  export RUSTC_WORKSPACE_WRAPPER CLIPPY_ARGS=-Dwarnings
  rm -f .build/*/compiled
  site "cargo test --locked --release --quiet --all-targets --no-run"
  wait "$downloads" || true
  need_test_tools
  cargo fmt --all --check
  local skips=
  is_skipped vulkan && skips+=" --skip gpu:: --skip the_device_is_lost"
  is_skipped pytorch && skips+=" --skip pytorch_"
  # The Rust tests also build the command that the browser tests compare with.
  together "cargo test --locked --release --tests -- $skips" \
    "npx prettier --check --log-level warn . && npx eslint . && npx tsc" \
    "cargo clippy --locked --release --quiet --package wirelab-fuzz -- -Dwarnings"
  if ! is_skipped python; then
    install_wheel
    together ".tools/python/bin/pytest --quiet -p no:cacheprovider tests/python" "lint_python"
  fi
  test_in_browsers tests/browser/*.test.js
}

lint_python() {
  export PATH=$PWD/.tools/python/bin:$PATH
  ruff format --no-cache --check --quiet python tests/python
  ruff check --no-cache --quiet python tests/python
  mypy --cache-dir .build/mypy --no-error-summary python/wirelab
}

test_in_browsers() {
  is_skipped chromium || node --test --test-concurrency=2 "$@"
  [[ ! $WIRELAB_SKIP ]] || echo "Skipped the tests that need:$WIRELAB_SKIP. The reasons are above." >&2
}

case ${1:-build} in
  build)
    site build_command
    ;;
  site)
    site
    ;;
  draft)
    draft_site
    ;;
  wheel)
    site
    build_wheel
    ;;
  serve)
    if [[ -e .build/candle/module.wasm ]]; then site; else draft_site; fi
    node_modules/.bin/vite preview --clearScreen false --port "${2:-8000}" &
    server=$!
    trap 'kill $server 2>/dev/null' EXIT
    if [[ ! -e .build/candle/module.wasm ]]; then
      echo "The site works now. Candle and the offline file follow in a few minutes." >&2
      CARGO_TERM_QUIET=true site
      echo "The whole site is built." >&2
    fi
    wait "$server"
    ;;
  test)
    if (($# == 1)); then
      test_all
    else
      site build_command
      need_browsers
      test_in_browsers "${@:2}"
    fi
    ;;
  bench)
    site build_command
    need_chromium || fail "$CHROMIUM_ADVICE"
    need_peers
    install_wheel
    cargo build --locked --release --example native
    cargo build --locked --release --example candle_peer --target "$WASM" \
      --no-default-features --features candle
    bindgen "target/$WASM/release/examples/candle_peer.wasm" .build/candle_peer
    node scripts/bench/main.js "${@:2}"
    ;;
  results)
    need_node_packages
    need_rust
    [[ -d target/release/mnist ]] || site
    cargo build --locked --release --bin wirelab --example report
    for study in "${@:2}"; do
      target/release/wirelab run "results/studies/$study.json" --out ".build/studies/$study" >/dev/null
      # On one line, it is a third of the size.
      node -p 'JSON.stringify(JSON.parse(fs.readFileSync(0)))' <".build/studies/$study/result.json" \
        >"results/runs/$study.json"
    done
    target/release/examples/report
    ;;
  fuzz)
    need_rust
    need_cargo_tool cargo-fuzz
    [[ -x target/release/wirelab ]] || build_command
    node fuzz/seeds.js .build/fuzz
    readers=("${@:2}")
    [[ ${readers[*]:-} ]] || readers=(link experiment checkpoint boards images examples wiring result submission)
    # Stable Rust has no address sanitiser, and the readers have no unsafe code for one to check.
    for reader in "${readers[@]}"; do
      READER=$reader cargo fuzz run --sanitizer none --codegen-units 16 --features link read ".build/fuzz/$reader" \
        -- -max_total_time="${SECONDS_EACH:-120}" -timeout=20 -rss_limit_mb=1024 -max_len=32768
    done
    ;;
  -h | --help) echo "$usage" ;;
  *)
    echo "$usage" >&2
    exit 2
    ;;
esac
