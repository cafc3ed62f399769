# Sourced by build.sh. Each need_* finds a tool, installs it, or says how to.
# Tools that the system lacks go in .tools/.

WASM=wasm32-unknown-unknown
CONDA_RUST=1.96.0

fail() {
  echo "build.sh: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

apt_install() {
  [[ $EUID == 0 ]] && has apt-get && apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# conda_install FOLDER PACKAGE…
conda_install() {
  has micromamba && micromamba create --yes --quiet --prefix "$PWD/.tools/$1" --channel conda-forge "${@:2}"
}

has_wasm_target() {
  has rustc && [[ -d $(rustc --print target-libdir --target "$WASM" 2>/dev/null) ]]
}

need_rust() {
  if [[ ! -x .tools/rust/bin/rustc ]]; then
    has_wasm_target && return
    has rustup && rustup target add "$WASM" 2>/dev/null && has_wasm_target && return
    has micromamba || fail "Rust with the $WASM target is needed, and rustup could not add it." \
      "Install rustup (https://rustup.rs) or micromamba, and run this again."
    echo "Installing Rust $CONDA_RUST in .tools/rust" >&2
    conda_install rust "rust=$CONDA_RUST" "rust-std-$WASM=$CONDA_RUST"
  fi
  PATH=$PWD/.tools/rust/bin:$PATH
}

# Tools are built without optimisation: they compile much sooner, and still run in seconds.
# This one has a folder of its own, or it would wait for the modules' builds to end.
build_bindgen() { cargo build --locked --quiet --package wirelab-bindgen --target-dir .tools/bindgen; }

bindgen() {
  build_bindgen
  .tools/bindgen/debug/bindgen "$@"
}

# need_cargo_tool NAME [VERSION]
need_cargo_tool() {
  PATH=$PWD/.tools/$1/bin:$PATH
  [[ -x .tools/$1/bin/$1 ]] ||
    CARGO_PROFILE_DEV_DEBUG=0 cargo install "$1${2:+@$2}" --locked --quiet --debug --root ".tools/$1"
}

need_node_packages() {
  has npm || fail "Node.js 20.19 or later is needed: https://nodejs.org"
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts
}

has_pytorch() { "$1/bin/python" -c 'import torch, safetensors' 2>/dev/null; }

# PyTorch as pip has it, which takes several gigabytes.
need_pip_pytorch() {
  has_pytorch .tools/torch && return
  has python3 && python3 -m venv .tools/torch &&
    .tools/torch/bin/pip install --quiet torch numpy safetensors packaging
}

# For the tests of exported networks. conda-forge has a small build, without CUDA or MKL.
need_pytorch() {
  [[ ${PYTHON:-} ]] && return
  if has_pytorch .tools/torch-cpu ||
    conda_install torch-cpu 'pytorch=*=cpu_generic*' safetensors numpy packaging; then
    export PYTHON=$PWD/.tools/torch-cpu/bin/python
  else
    need_pip_pytorch && export PYTHON=$PWD/.tools/torch/bin/python
  fi
}

# What builds, lints and tests the Python package.
need_python() {
  [[ .tools/python/installed -nt python/requirements.txt ]] && return
  has python3 && python3 -m venv .tools/python &&
    .tools/python/bin/pip install --quiet --requirement python/requirements.txt && touch .tools/python/installed
}

# The libraries that the benchmark compares with.
need_peers() {
  local peers=scripts/bench/peers
  [[ $peers/node_modules/.package-lock.json -nt $peers/package-lock.json ]] || npm ci --prefix $peers
  need_pip_pytorch || fail "Python 3 is needed, for PyTorch."
  .tools/torch/bin/python -c "import jax, scipy" 2>/dev/null || .tools/torch/bin/pip install --quiet jax scipy
}

# Without a GPU, the tests run the webgpu engine on lavapipe, Mesa's Vulkan for CPUs.
need_vulkan() {
  [[ $(uname) != Linux ]] || compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null ||
    apt_install mesa-vulkan-drivers
}

# find_program VARIABLE NAME… exports the path of the first of them that is there.
find_program() {
  local name
  for name in "${!1:-}" "${@:2}"; do
    has "$name" && export "$1=$(command -v "$name")" && return
  done
  return 1
}

CHROMIUM_ADVICE="Install Chromium, or set CHROMIUM to the path of a Chrome."

need_chromium() {
  # Optional: it only makes the tests faster. Playwright's own copy comes with one.
  find_program CHROMIUM_SHELL chromium-headless-shell ||
    { apt_install chromium-headless-shell && find_program CHROMIUM_SHELL chromium-headless-shell; } ||
    unset CHROMIUM_SHELL
  find_program CHROMIUM chromium chromium-browser google-chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" && return
  apt_install chromium && find_program CHROMIUM chromium && return
  # With CHROMIUM unset, the tests use Playwright's own copy.
  unset CHROMIUM
  npx playwright-core install chromium
}

need_firefox() {
  local names=(firefox-esr firefox /Applications/Firefox.app/Contents/MacOS/firefox)
  find_program FIREFOX "${names[@]}" || { apt_install firefox-esr && find_program FIREFOX firefox-esr; }
}

need_webkit() { { has WebKitWebDriver && has xvfb-run; } || apt_install webkit2gtk-driver xvfb xauth; }

# The tools that could not be had, each after a space. The tests that need one read this.
export WIRELAB_SKIP=

is_skipped() { [[ "$WIRELAB_SKIP " == *" $1 "* ]]; }

# need_or_skip TOOL ADVICE
need_or_skip() {
  "need_$1" && return
  [[ ! ${CI:-} ]] || fail "The tests need $1. $2"
  echo "build.sh: the tests that need $1 will be skipped. $2" >&2
  WIRELAB_SKIP+=" $1"
}

need_browsers() {
  need_or_skip chromium "$CHROMIUM_ADVICE"
  need_or_skip firefox "Install Firefox, or set FIREFOX to its path."
  need_or_skip webkit "It is tested on Linux; on Debian, install webkit2gtk-driver, xvfb and xauth."
}

need_test_tools() {
  need_or_skip vulkan "On Debian or Ubuntu, install mesa-vulkan-drivers."
  need_or_skip pytorch "Install Python 3, or set PYTHON to one that has torch and safetensors."
  need_or_skip python "Install Python 3.10 or later, with venv."
  need_browsers
}
