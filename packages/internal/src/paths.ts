/** Whether `path` is `folder` or lies in it. Both are absolute and normalised. */
export function isWithin(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/" || folder === "/");
}

/** The part of `path` below `folder`, which holds it. */
export function below(path: string, folder: string): string {
  return path.slice(folder === "/" ? 1 : folder.length + 1);
}

/** Where `path` would be if the folder `from` were at `to`. Undefined if it lies elsewhere. */
export function transplant(path: string, from: string, to: string): string | undefined {
  if (!isWithin(path, from)) return undefined;
  return path === from ? to : inFolder(to, below(path, from));
}

/** Joins without normalising, since `link/..` is not the folder that holds the link. */
export function inFolder(folder: string, path: string): string {
  if (path.startsWith("/")) return path;
  return folder === "/" ? `/${path}` : `${folder}/${path}`;
}

/** Those of the paths that lie in no other, each once. */
export function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  const isInAnother = (path: string): boolean => {
    for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1))
      if (all.has(path.slice(0, end))) return true;
    return path !== "/" && path.startsWith("/") && all.has("/");
  };
  return [...all].filter((path) => !isInAnother(path));
}
