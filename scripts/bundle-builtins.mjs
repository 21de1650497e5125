import { isBuiltin } from "node:module";

const IMPORT = /^import (.+) from "([^"]+)";$/gm;
/** These hold functions and `constants`, and many runs call none of them. */
const ON_FIRST_CALL = ["node:fs/promises"];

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
  const names = ON_FIRST_CALL.includes(id) && /^\{(.*)\}$/.exec(bindings)?.[1].split(",");
  if (names && !bindings.includes("constants")) return names.map((name) => forwarder(name, id)).join(" ");
  const patterns = bindings.match(/\{.*\}|[\w$]+(?=,|$)/g).map((pattern) => pattern.replaceAll(" as ", ": "));
  return patterns.map((pattern) => `const ${pattern} = globalThis.process.getBuiltinModule("${id}");`).join(" ");
}

function forwarder(binding, id) {
  const [name, local = name] = binding.trim().split(" as ");
  return `const ${local} = (...args) => globalThis.process.getBuiltinModule("${id}").${name}(...args);`;
}
