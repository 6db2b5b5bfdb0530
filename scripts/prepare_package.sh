#!/bin/sh
# npm's `prepare` script. It runs for `npm pack`, and twice for an install from a git URL.
set -eu

# There may be no Deno and no node_modules here: npm hands -g down to the install that prepares a
# git clone.
deno() {
  npm exec --global=false --location=project --yes -- \
    "deno@$(node -p 'require("./package.json").optionalDependencies["@deno/darwin-x64"]')" "$@"
}

rm -rf dist/runtime
deno task -q build
[ "${npm_config_global-}" = true ] || [ "${npm_config_location-}" = global ] || exit 0

# That inner install replaces the folder that the outer one is unpacking our dependencies into, so
# the package brings Deno along itself.
mkdir dist/runtime
deno eval 'Deno.copyFileSync(Deno.execPath(), "dist/runtime/deno")'

# What it leaves there is a link to the temporary clone, which npm is about to delete.
installed=$npm_config_global_prefix/lib/node_modules/$npm_package_name
if [ -n "${_PACOTE_NO_PREPARE_-}" ] && [ -L "$installed" ] && [ "$installed" -ef . ]; then
  rm "$installed"
  mkdir "$installed"
fi
