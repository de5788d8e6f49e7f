# shellcheck shell=bash
# What the stages share. Each is started by .ci/run, at the root of the checkout.

# shellcheck disable=SC2034
target=${CARGO_TARGET_DIR:-target}

step() { printf '==> %s (%d s in)\n' "$1" $((EPOCHSECONDS - CI_STARTED)); }

# Puts a program on PATH from conda-forge, unless it is there already. A version may follow its name.
need() {
  local folder=${TMPDIR:-/tmp}/$1${2:+-$2}
  if command -v "$1" >/dev/null; then
    return
  fi
  if [ ! -x "$folder/bin/$1" ]; then
    micromamba create -q -y -p "$folder" --override-channels -c conda-forge "$1${2:+=$2}"
  fi
  PATH=$PATH:$folder/bin
}
