import { createHash } from "node:crypto";
import { basename, resolve } from "node:path";

// On Node 20, what loads the bundler's settings would fill in this module's own folder, even inside a string.
const META = ["import", "meta"].join(".");

/**
 * A bundler plugin. Node can keep the functions that a script has compiled, but not those of a module. So this moves the
 * code of the chunk `name` into a script, and leaves a module that runs it through the entry at `loaderPath`, and has the same exports.
 */
export function startScript({ name, loaderPath }) {
  const loader = basename(loaderPath);
  return {
    name: "start-script",
    // The loader is an entry of its own, which the chunk must not take in.
    resolveId: {
      order: "pre",
      filter: { id: new RegExp(`/${loader}$`) },
      handler: (id, importer) =>
        importer && resolve(importer, "..", id) === resolve(loaderPath)
          ? { id: `./${loader}`, external: "absolute" }
          : null,
    },
    generateBundle(_, bundle) {
      const chunk = Object.values(bundle).find((each) => each.type === "chunk" && each.name === name);
      const { imports, locals, exported, body } = takeApart(chunk.code, this.parse(chunk.code));
      const parameters = ["$importMeta", "$import", ...locals];
      const source = `(function(${parameters}){"use strict";${body};return[${exported.map(({ local }) => local)}]})`;
      const fileName = `${name}-${createHash("sha256").update(source).digest("hex").slice(0, 16)}.cjs`;
      this.emitFile({ type: "asset", fileName, source });
      chunk.code = [
        ...imports,
        `import{runWithCache as $run}from"./${loader}";`,
        `const[${exported.map((_, at) => `$e${at}`)}]=`,
        `$run(${META}.dirname+"/${fileName}")(${META},id=>import(id),${locals});`,
        `export{${exported.map(({ as }, at) => `$e${at} as ${as}`)}};`,
      ].join("");
    },
  };
}

function takeApart(code, program) {
  const [imports, locals, exported, edits] = [[], [], [], []];
  const variables = new Set();
  for (const node of program.body) {
    if (node.type === "ImportDeclaration") {
      imports.push(code.slice(node.start, node.end));
      locals.push(...node.specifiers.map(({ local }) => local.name));
    } else if (node.type === "ExportNamedDeclaration") {
      exported.push(...node.specifiers.map((each) => ({ local: each.local.name, as: each.exported.name })));
    } else {
      for (const { id, init } of node.declarations ?? []) if (!init || node.kind === "let") variables.add(id.name);
      edits.push(...editsOf(node, code));
      continue;
    }
    edits.push({ ...node, text: ";" });
  }
  // The module's exports are copies, which would not follow a later assignment.
  const changing = exported.find(({ local }) => variables.has(local));
  if (changing)
    throw new Error(`Another chunk imports the variable ${changing.local}. Export a function that reads it.`);

  let [body, from] = ["", 0];
  for (const { start, end, text } of edits.sort((a, b) => a.start - b.start)) {
    body += code.slice(from, start) + text;
    from = end;
  }
  // With one character past Latin-1, V8 would hold the whole source at two bytes a character.
  return { imports, locals, exported, body: (body + code.slice(from)).replace(/\\?[^\0-\x7f]|\\./gs, inAscii) };
}

function* editsOf(node, code) {
  const { type, start, end } = node;
  if (type === "ImportExpression") yield { start, end: start + "import".length, text: "$import" };
  if (type === "MetaProperty" && node.meta.name === "import") yield { start, end, text: "$importMeta" };
  if (type === "TaggedTemplateExpression") {
    // A tag sees an escape as it is written.
    for (const part of node.quasi.quasis.filter(({ value }) => /[^\0-\x7f]/.test(value.raw))) {
      if (code.slice(node.tag.start, node.tag.end) !== "String.raw" || /\\[^\0-\x7f]/.test(part.value.raw))
        throw new Error(`This template cannot be written in ASCII: ${code.slice(start, end)}`);
      const at = code.indexOf(part.value.raw, part.start);
      const text = part.value.raw.replace(/[^\0-\x7f]+/g, (characters) => `\${"${characters}"}`);
      yield { start: at, end: at + part.value.raw.length, text };
    }
  }
  for (const child of Object.values(node).flat()) if (child?.type) yield* editsOf(child, code);
}

/** Leaves an escape of an ASCII character as it is. */
function inAscii(match) {
  const code = match.charCodeAt(match.length - 1);
  return code < 128 ? match : `\\u${code.toString(16).padStart(4, "0")}`;
}
