import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { ROOT } from "../pack/workspace.mjs";

const LINK = /\]\((?![a-z]+:)([^\s)#]*)(?:#([^\s)]+))?(?: "[^"]*")?\)/g;

const namesIn = (folder, options) => readdirSync(join(ROOT, folder), options).map((name) => join(ROOT, folder, name));

/** Fenced code is blanked, and keeps its lines. */
const proseOf = (page) =>
  readFileSync(page, "utf8").replace(/^ *```[\s\S]*?^ *```$/gm, (code) => code.replace(/.+/g, ""));

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w\- ]/g, "")
      .replaceAll(" ", "-"),
  );

/** A line for each link to a missing file or heading, and for each page of docs/ that the index leaves out. */
export function brokenLinks() {
  const docs = namesIn("docs", { recursive: true }).filter((path) => path.endsWith(".md"));
  const readmes = [ROOT, join(ROOT, "examples"), ...namesIn("packages")].map((folder) => join(folder, "README.md"));
  const index = join(ROOT, "docs/README.md");
  const unlisted = new Set(docs.filter((page) => page !== index));
  const faults = [];
  for (const page of [...docs, ...readmes.filter(existsSync), join(ROOT, "CONTRIBUTING.md")]) {
    const text = proseOf(page);
    for (const { 0: link, 1: path, 2: anchor, index: at } of text.matchAll(LINK)) {
      const target = path ? join(dirname(page), path) : page;
      if (page === index) unlisted.delete(target);
      if (existsSync(target) && (!anchor || anchorsOf(target).includes(anchor))) continue;
      faults.push(`${relative(ROOT, page)}:${text.slice(0, at).split("\n").length}: nothing is at ${link.slice(1)}`);
    }
  }
  return [...faults, ...[...unlisted].map((page) => `docs/README.md does not list ${relative(ROOT, page)}`)];
}
