import type { ReceiptFile } from "@covey/contracts";
import type { Git } from "@covey/internal/git";

const STATUSES: Record<string, ReceiptFile["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** What differs between two trees, with line counts and renames. */
export async function tallyTrees(git: Git, from: string, to: string): Promise<ReceiptFile[]> {
  const diff = [
    "diff-tree",
    "-r",
    "-z",
    "--find-renames",
    "--no-textconv",
    "--no-ext-diff",
    "--ignore-submodules=none",
  ];
  const fields = (await git.fields(...diff, "--raw", "--numstat", from, to)).reverse();
  const next = (): string => fields.pop() ?? "";
  const files: ReceiptFile[] = [];
  while (fields.at(-1)?.startsWith(":")) {
    const status = STATUSES[next().split(" ")[4]?.[0] ?? ""] ?? "modified";
    const earlier = status === "renamed" && { from: next() };
    files.push({ path: next(), status, added: 0, removed: 0, ...earlier });
  }
  // The counts follow in the same order. A rename's two paths are fields of their own.
  for (const file of files) {
    const [added, removed] = next().split("\t");
    if (file.from !== undefined) fields.length -= 2;
    Object.assign(file, added === "-" ? { uncounted: "binary" } : { added: Number(added), removed: Number(removed) });
  }
  return files;
}
