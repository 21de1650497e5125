import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

/** The packages that a declaration file needs, through all that it imports. */
function packagesBehind(file: URL, seen = new Set<string>()): string[] {
  if (seen.has(file.href)) return [];
  seen.add(file.href);
  const imports = [...readFileSync(file, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, name = ""]) => name);
  return imports.flatMap((name) =>
    name.startsWith(".") ? packagesBehind(new URL(name.replace(/\.js$/, ".d.ts"), file), seen) : [name],
  );
}

test("the public types need no provider's SDK", () => {
  expect(new Set(packagesBehind(new URL("../dist/index.d.ts", import.meta.url)))).toEqual(
    new Set(["@covey/contracts"]),
  );
});
