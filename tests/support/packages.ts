/** Packs a package into the `vendor` folder of the repository `app`, and returns the specifier that installs it. */
export async function packed(box, name, { version = "1.0.0", files = {}, ...manifest } = {}) {
  const folder = box.at("packages", `${name}-${version}`).write({
    "package/package.json": JSON.stringify({ name, version, ...manifest }),
    "package/index.js": `module.exports = "${name} ${version}";\n`,
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`package/${path}`, text])),
  });
  const tarball = `vendor/${name}-${version}.tgz`;
  await folder.sh(`mkdir -p ../../app/vendor; tar czf ../../app/${tarball} package`);
  return `file:${tarball}`;
}

/** A repository whose lockfile the real package manager wrote, with nothing installed in it. */
export async function javascriptRepo(box, manager, { files = {}, ...manifest } = {}) {
  const dependencies = manifest.dependencies ?? { left: await packed(box, "left") };
  const repo = await box.repo({
    ".gitignore": "node_modules/\n.env\n*.generated\n",
    "package.json": JSON.stringify({ name: "app", private: true, dependencies, ...manifest }),
    ...files,
  });
  await repo.run([manager, "install", "--ignore-scripts"]);
  await repo.commit();
  await repo.git("clean", "-fdxq");
  return repo;
}

/** What `require(name)` gives in a folder. */
export function required(folder, name = "left") {
  return folder.sh(`node -p 'require("${name}")'`);
}
