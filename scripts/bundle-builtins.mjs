import { isBuiltin } from "node:module";

const IMPORT = /^import (.+) from "([^"]+)";$/gm;

/**
 * Importing one of Node's own modules runs all its lazy getters, which loads WebCrypto, workers and more that Covey never
 * uses. This bundler plugin has the bundle take only the names that it needs.
 */
export function lazyBuiltins() {
  return {
    name: "lazy-builtins",
    renderChunk: (code) =>
      code.replace(IMPORT, (line, bindings, id) => (isBuiltin(id) ? declarations(bindings, id) : line)),
  };
}

function declarations(bindings, id) {
  const patterns = bindings.match(/\{.*\}|[\w$]+(?=,|$)/g).map((pattern) => pattern.replaceAll(" as ", ": "));
  return patterns.map((pattern) => `const ${pattern} = globalThis.process.getBuiltinModule("${id}");`).join(" ");
}
