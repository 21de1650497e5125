import { defineConfig } from "tsdown";
import { lazyBuiltins } from "../../scripts/bundle-builtins.mjs";
import { licences, pluginKit, wasmFiles } from "../../scripts/pack/bundle-extras.mjs";
import { startScript } from "../../scripts/pack/start-script.mjs";

/** These find a binary from where they lie, are installed apart, or are optional and never used. */
const EXTERNAL = [
  /^libsql$/,
  /^@vscode\/ripgrep/,
  /^@covey\/temporal$/,
  /^react-devtools-core$/,
  /^esprima$/,
  /^pg-native$/,
];

// One file to read starts several times faster than hundreds. What is imported on use becomes a chunk of its own.
export default defineConfig({
  entry: { main: "dist/main.js", index: "dist/index.js", engine: "dist/engine.js" },
  outDir: "bundle",
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  dts: false,
  // Every run reads what is not loaded on use, so that is one file. Two things stay out of it: what loads it,
  // and the entry, which awaits the command, which waits on chunks that import that file.
  outputOptions: {
    codeSplitting: {
      groups: [
        {
          name: "start",
          tags: ["$initial"],
          test: (id) => !/cli.dist.(main|engine|code-cache|v8-settings)\.js$/.test(id),
        },
      ],
    },
  },
  // Functions and classes keep their names, for stacks.
  minify: { compress: false, mangle: { keepNames: true } },
  plugins: [
    lazyBuiltins(),
    licences(),
    pluginKit(),
    wasmFiles(),
    startScript({ name: "start", loaderPath: "dist/engine.js" }),
  ],
  // jsonc-parser's `main` is a UMD file, whose requires a bundler cannot follow.
  inputOptions: { resolve: { mainFields: ["module", "main"] } },
  // gray-matter holds an eval for JavaScript frontmatter, which Covey never lets it reach.
  checks: { eval: false, pluginTimings: false },
  define: { "process.env.NODE_ENV": '"production"' },
  deps: {
    neverBundle: EXTERNAL,
    alwaysBundle: (id) => !EXTERNAL.some((pattern) => pattern.test(id)),
    onlyBundle: false,
  },
});
