/** Every file of a checkout with its mode and content, and what git has staged and committed. */
export async function snapshot(folder) {
  const files = {};
  const visit = (path) => {
    for (const name of folder.list(path).filter((name) => name !== ".git")) {
      const inner = path === "." ? name : `${path}/${name}`;
      const info = folder.stat(inner);
      if (info.isDirectory) visit(inner);
      else if (info.isSymlink) files[inner] = `-> ${Deno.readLinkSync(`${folder.path}/${inner}`)}`;
      else files[inner] = `${(info.mode & 0o777).toString(8)} ${folder.read(inner)}`;
    }
  };
  visit(".");
  const git = await folder.sh("git log --format='%T %s'; git ls-files --stage");
  return { files, git };
}
