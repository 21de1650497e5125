// Defines the person's functions for one script: those that it names, and those that these call.
import { findProgram, quoted } from "../programs.js";
import type { Captured } from "./capture.js";

const BUILT_IN = new Set(
  `. : [ alias bg bind break builtin caller cd command command_not_found_handle command_not_found_handler compgen complete
  compopt continue declare dirs disown echo enable eval exec exit export false fc fg getopts hash help history jobs kill let
  local logout mapfile popd printf pushd pwd read readarray readonly return set shift shopt source suspend test times trap
  true type typeset ulimit umask unalias unset wait __report __zsh`.split(/\s+/),
);

/** Their program cannot change the shell, so each comes with a function of the same name. */
const VERSION_MANAGER = /^((py|rb|nod|go|j|pl|php)env|conda|(micro)?mamba|mise|asdf|rvm|fnm)$/;

const EXTENDED_PATTERN = /[?*+@!](\\\n)*\(/;

export interface Terms {
  /** The script's own. */
  path: string | undefined;
  /** Names that must mean the program, whether or not it is installed. */
  programs: readonly string[];
}

/** Bash that defines them, or nothing. `zsh` is the program that runs them, if they are in its language. */
export function functionsFor(
  script: string,
  captured: Captured,
  { path, programs }: Terms,
  zsh: string | undefined,
): string {
  const { functions, locals, options } = captured;
  const isUsable = (name: string): boolean =>
    functions.has(name) &&
    /^[\w:.+-]+$/.test(name) &&
    !BUILT_IN.has(name) &&
    !programs.includes(name) &&
    (VERSION_MANAGER.test(name) || findProgram(name, path) === undefined);
  const named = [...new Set(script.match(/[\w:.+-]+/g))].filter(isUsable);
  if (named.length === 0) return "";

  const words = new Set(named);
  const needed: string[] = [];
  for (const word of words) {
    if (!isUsable(word)) continue;
    const body = functions.get(word) ?? "";
    needed.push(body);
    for (const inner of [...(body.match(/[\w:.+-]+/g) ?? []), ...(body.match(/\w+/g) ?? [])]) words.add(inner);
    // As in `__sdk_$command`.
    for (const [start] of body.matchAll(/(?<![\w-])[\w-]{2,}[_-](?=["']?\$)/g))
      for (const name of functions.keys()) if (name.startsWith(start)) words.add(name);
  }
  // One by one, so that a definition that cannot be read back spoils no other.
  const definitions = [...[...words].flatMap((word) => locals.get(word) ?? []), ...needed]
    .map((text) => `builtin eval ${quoted(text)} 2>/dev/null`)
    .join("\n");
  if (zsh === undefined) {
    // Such patterns work only while the option is on. It must not change how the script reads, since the gate has read it.
    const staysOn = EXTENDED_PATTERN.test(definitions) && !EXTENDED_PATTERN.test(script);
    return `shopt -s extglob\n${definitions}\n${staysOn ? "" : "shopt -u extglob"}`;
  }
  return [inZsh(zsh, `${options}\n${definitions}`), ...named.map((name) => `${name}() { __zsh ${name} "$@"; }`)].join(
    "\n",
  );
}

/** Runs a function in zsh, since bash would read it differently, and takes over the folder and variables that it leaves. */
function inZsh(zsh: string, definitions: string): string {
  const script = `__exported() { builtin emulate -L zsh; builtin print -rl -- \${(k)parameters[(R)*export*]}; }
    __before=$(__exported)
    builtin zmodload zsh/{langinfo,datetime,mathfunc} 2>/dev/null
    builtin eval "$(<&8)"
    "$@" 8<&- 9>&-; __code=$?
    builtin emulate zsh
    for __n in \${(f)__before}; do (( \${+parameters[$__n]} )) || builtin print -ru9 -- "unset $__n"; done
    for __n in \${(f)"$(__exported)"}; do
      [[ $__n == (_|SHLVL|PWD|OLDPWD) ]] || builtin print -ru9 -- "export $__n=\${(qq)\${(P)__n}}"
    done
    builtin print -ru9 -- "cd -- \${(qq)PWD}"
    exit $__code`;
  return `__definitions=${quoted(definitions)}
__zsh() {
  local __state __status=0
  { __state=$(${quoted(zsh)} -f -c ${quoted(script)} zsh "$@" 8<<<"$__definitions" 9>&1 >&198 198>&- 199>&-) || __status=$?; } 198>&1
  eval "$__state" 2>/dev/null
  return $__status
}`;
}
