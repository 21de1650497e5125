// What a build needs of the home folder. Paths are relative to it.
import { basename, dirname, isAbsolute, join } from "node:path";
import type { Files } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { names } from "../shell/options.js";

const CACHES = `pip uv pypoetry pipenv virtualenv pre-commit go-build node node-gyp yarn Yarn pnpm deno typescript
  ms-playwright puppeteer Cypress prisma mise composer coursier Coursier bazelisk zig ccache`;
const DATA = "pnpm fnm mise rtx uv/python uv/tools pipx virtualenv virtualenvs pypoetry hatch pdm gem mamba coursier";

const TOOLCHAINS = [
  ...names(`.nvm .fnm .volta .nodenv .n .npm/_cacache .npm/_npx .npm-global .node-gyp .node_modules .pnpm-store .yarn
    .bun .deno/bin .pyenv .virtualenvs .rye .pixi/bin .pixi/envs .conda .cargo .rustup go/bin go/pkg .goenv .gvm .asdf
    .proto .sdkman .jenv .jdks .m2/repository .m2/wrapper .gradle/caches .gradle/wrapper .gradle/jdks .ivy2/cache
    .sbt/boot .konan .rbenv .rvm .rubies .gem .dotnet/sdk .dotnet/shared .dotnet/host .dotnet/packs .dotnet/tools
    .nuget/packages .ghcup .cabal/packages .cabal/store .stack/programs .opam .elan .juliaup .julia/packages
    .julia/artifacts .mix .hex/packages .pub-cache .swiftly .nix-profile .linuxbrew .local/bin .local/lib .local/include
    .local/pipx .local/state/fnm_multishells .local/state/mise .config/mise .config/go/env Library/pnpm Library/Python
    Library/Java Library/Android/sdk Android/Sdk miniconda miniconda3 anaconda3 miniforge3 mambaforge micromamba
    .tool-versions .nvmrc .node-version .python-version .ruby-version`),
  ...names(CACHES).flatMap((name) => [`.cache/${name}`, `Library/Caches/${name}`]),
  ...names(DATA).flatMap((name) => [`.local/share/${name}`, `Library/Application Support/${name}`]),
];

/** Variables that move a toolchain. */
const TOOLCHAIN_VARIABLES = names(`NVM_DIR FNM_DIR VOLTA_HOME PNPM_HOME COREPACK_HOME BUN_INSTALL PYENV_ROOT VIRTUAL_ENV
  CONDA_PREFIX CARGO_HOME RUSTUP_HOME GOROOT GOMODCACHE ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR SDKMAN_DIR JAVA_HOME
  ANDROID_HOME GEM_HOME RBENV_ROOT DOTNET_ROOT PLAYWRIGHT_BROWSERS_PATH`);

/** Hidden even where the folder around them is shown. */
export const CREDENTIALS = names(`.ssh .aws .gnupg .netrc .git-credentials .config/git/credentials .npmrc .pypirc
  .claude/.credentials.json`);
/** The same, in a toolchain's own folder, wherever that is. */
const TOOLCHAIN_CREDENTIALS = names(
  "credentials credentials.toml credentials.json auth.toml .npmrc .condarc etc/npmrc",
);

/** What marks the folder above a `bin` as one installed thing, and not a folder of the person's that has a `bin`. */
const INSTALL_MARKS = names("pyvenv.cfg conda-meta include/node pkg/tool lib/modules lib/rustlib bin/cache/dart-sdk");
const BESIDE_PROGRAMS = names("lib lib64 libexec include");

export type Variables = Readonly<Record<string, string | undefined>>;

/** The toolchains in the real folder `home`, whether or not they exist, and the credentials that may lie in them. */
export async function findToolchains(
  home: string,
  variables: Variables,
  files: Files,
): Promise<{ folders: string[]; credentials: string[] }> {
  const listed = (name: string): string[] => (variables[name] ?? "").split(":").filter(isAbsolute);
  const moved = TOOLCHAIN_VARIABLES.flatMap(listed);
  const onPath = await Promise.all(listed("PATH").map((folder) => programsIn(folder, home, files)));
  const folders = [
    ...TOOLCHAINS.map((name) => join(home, name)),
    ...moved,
    ...listed("GOPATH").flatMap((folder) => [join(folder, "bin"), join(folder, "pkg")]),
    ...onPath.flat(),
  ];
  const kinds = await Promise.all(
    folders.map(async (folder) => (await files.stat(folder).catch(() => undefined))?.kind),
  );
  const installs = [...new Set(folders.filter((_, index) => kinds[index] === "folder"))];
  return {
    folders: [...new Set(folders)],
    credentials: installs.flatMap((folder) => TOOLCHAIN_CREDENTIALS.map((name) => join(folder, name))),
  };
}

/** A folder on PATH, what its links lead to, and what those programs were installed with. */
async function programsIn(folder: string, home: string, files: Files): Promise<string[]> {
  const real = (path: string): Promise<string> => files.realPath(path).catch(() => path);
  const own = await real(folder);
  // The system's own folders hold thousands of programs, and no links into a home folder.
  if (/^\/(usr\/)?s?bin$/.test(own) || isWithin(home, own)) return [];
  const programs = await Promise.all((await files.list(own).catch(() => [])).map((name) => real(join(own, name))));
  const linked = programs.filter((program) => isWithin(program, home) && dirname(program) !== own);
  const bins = [...new Set([own, ...linked.map(dirname)])].filter((bin) => isWithin(bin, home));
  return [folder, ...linked, ...(await Promise.all(bins.map((bin) => installedWith(bin, files)))).flat()];
}

async function installedWith(bin: string, files: Files): Promise<string[]> {
  const packages = /^.*?\/node_modules(?=\/)/.exec(bin)?.[0];
  if (packages) return [packages];
  if (!/^s?bin$/.test(basename(bin))) return [];
  const prefix = dirname(bin);
  const marks = await Promise.all(INSTALL_MARKS.map((mark) => files.stat(join(prefix, mark)).catch(() => undefined)));
  const isShared = basename(prefix) === ".local" || !marks.some(Boolean);
  return isShared ? [bin, ...BESIDE_PROGRAMS.map((name) => join(prefix, name))] : [prefix];
}
