# Sourced by build.sh. Builds the three WebAssembly modules, each into .build/NAME.

# The first folds constants into addresses. The second keeps kernels apart, so that a browser
# optimises each soon and gives it all the registers.
FAST_KERNELS=(-O1 --low-memory-unused --one-caller-inline-max-function-size 100)

# is_current FILE SOURCE… says whether the file was made after all of its sources.
is_current() { [[ -e $1 && -z $(find "${@:2}" -newer "$1") ]]; }

# compile NAME PROFILE FEATURES leaves the module as wirelab_bg.wasm, beside its glue.
compile() {
  local out=.build/$1 profile=$2 features=$3
  # Cargo keeps one file for all of a profile's modules, so it would build each one every time.
  is_current "$out/compiled" src Cargo.toml Cargo.lock .cargo scripts/modules.sh && return
  mkdir -p "$out"
  # Marked first, so that an edit made during the build counts as newer.
  touch "$out/compiling"
  cargo rustc --locked --lib --crate-type cdylib --target "$WASM" --profile "$profile" \
    --no-default-features --features "$features"
  bindgen "target/$WASM/$profile/wirelab.wasm" "$out"
  # After an interrupted build, rustc's cache can leave calls unresolved, which become imports.
  if grep -q 'require("env")' "$out/wirelab.js"; then
    cargo clean --quiet --package wirelab --target "$WASM" --profile "$profile"
    fail "An interrupted build had damaged the $1 module. That is cleaned up: run this again."
  fi
  mv "$out/compiling" "$out/compiled"
}

# optimise NAME [WASM_OPT_FLAG…] leaves what ships as module.wasm.
optimise() {
  local from=.build/$1/wirelab_bg.wasm to=.build/$1/module.wasm
  is_current "$to" "$from" && return
  if (($# > 1)); then node_modules/.bin/wasm-opt "$from" "${@:2}" -o "$to"; else cp "$from" "$to"; fi
}

compile_simd() { compile simd release webgpu; }

# The first picture waits for this one, so it is built small.
viewer_module() {
  compile viewer small ""
  optimise viewer -Oz --low-memory-unused
}

trainer_modules() {
  compile_simd
  # On candle, wasm-opt takes minutes, and gains neither speed nor gzipped size.
  together "optimise simd ${FAST_KERNELS[*]}" "compile candle release candle && optimise candle"
}

# Every dependency's licence, and which of them are linked into a module. scripts/notices.js joins the two.
list_crate_licences() {
  is_current .build/linked-crates.txt Cargo.toml Cargo.lock && return
  need_cargo_tool cargo-bundle-licenses 5.0.0
  mkdir -p .build
  RUST_LOG=error cargo bundle-licenses --format json --output .build/crate-licences.json
  cargo tree --locked --package wirelab --target "$WASM" --edges normal,no-proc-macro --prefix none \
    --format '{p}' >.build/linked-crates.partial
  mv .build/linked-crates.partial .build/linked-crates.txt
}
