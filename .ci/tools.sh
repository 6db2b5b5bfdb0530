# shellcheck shell=bash
# Installs what CI needs on Debian 12, which has git 2.39, given Node, micromamba and rustup.
# Each install_ function returns at once when its tools are there already.

TOOLS=${WT_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/wt-ci}
mkdir -p "$TOOLS"

# The tests give every program a new HOME, where rustup would find no toolchain.
export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
export PATH=$TOOLS/npm/bin:$TOOLS/conda/bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
export DENO_DIR=$TOOLS/deno DENO_NO_UPDATE_CHECK=1

# Runs a command that fills $TOOLS/<name>, unless the same command has done so before.
fill_once() {
  local folder=$TOOLS/$1
  shift
  [[ -f $folder/.filled-by && $(<"$folder/.filled-by") == "$*" ]] && return
  rm -rf "$folder" && "$@" && echo "$*" >"$folder/.filled-by"
}

install_npm_tools() {
  local packages
  mapfile -t packages <.ci/npm_tools.txt
  fill_once npm npm install -g --prefix "$TOOLS/npm" --allow-scripts=deno,bun,yarn "${packages[@]}"
}

install_conda_tools() {
  local create=(micromamba create -q -y --override-channels -c conda-forge)
  fill_once conda "${create[@]}" -p "$TOOLS/conda" go-nocgo=1.26.3 uv=0.12.21 actionlint=1.7.12 &&
    fill_once newest-git "${create[@]}" -p "$TOOLS/newest-git" 'git>=2.56'
}

install_debian_tools() {
  local packages=(tmux zsh fish git-lfs lsof) present
  present=$(dpkg-query -W -f '${db:Status-Status}\n' "${packages[@]}" 2>/dev/null | grep -cx installed)
  ((present == ${#packages[@]})) && return
  apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${packages[@]}"
}
