// The start of a command that says what kind of thing it does, such as `npm run build` or `cargo test`.

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

/** What they do lies all in their arguments, so one use says nothing of the next. */
const NEVER = words(
  "rm rmdir mv cp ln dd shred truncate chmod chown chgrp kill pkill killall sudo doas su env eval exec source . xargs " +
    "find sed awk gawk tee curl wget ssh scp sftp rsync nc ncat socat tar unzip mount umount watch psql mysql sqlite3",
);
const NEVER_SUBCOMMAND =
  /^(git (push|reset|clean|checkout|restore|rm|config|rebase|branch|filter-branch|submodule|bisect)|gh api|(docker|podman)( compose)? (run|exec|rm|rmi)|kubectl (exec|delete))$/;
const INTERPRETER = /^(python[\d.]*|pypy3?|node|tsx|ts-node|ruby|perl|php|lua|Rscript|java|(ba|z|da|k|fi)?sh)$/;
/** The next word is a program, whose own prefix follows. */
const RUNNER = /^(npx|bunx|uvx|pnpx|(npm|pnpm|yarn|bundle) (exec|dlx|x)|(uv|poetry|pipenv|pdm|hatch|pipx) run)$/;
const WITH_SUBCOMMANDS = words(
  "git npm pnpm yarn bun deno cargo go uv poetry pipenv pdm hatch pipx pip pip3 bundle gem composer dotnet mvn gradle " +
    "gradlew make just rake mix swift docker podman kubectl helm terraform gh aws gcloud az brew apt apt-get systemctl covey",
);
/** These name only a group, or a way to run something that the next word names. */
const GROUP =
  /^((npm|pnpm|yarn|bun) run(-script)?|(deno|go) (run|task|tool)|(docker|podman) \w*(compose|container|image|volume|system)|(gh|aws|gcloud|az) \S+|git (stash|remote|worktree))$/;
const PLAIN = /^[\w@./][\w@.:/+-]*$/;

/** Undefined if only the whole command can safely be approved. `command` holds its words as typed. */
export function commandPrefix(command: readonly string[]): string[] | undefined {
  const [program = "", next = "", ...rest] = command;
  const name = program.slice(program.lastIndexOf("/") + 1);
  if (!PLAIN.test(program) || NEVER.has(name)) return undefined;
  if (RUNNER.test(name)) return after([program], command.slice(1));
  if (INTERPRETER.test(name)) {
    if (next === "-m") return after([program, next], rest);
    return next === "--test" || PLAIN.test(next) ? [program, next] : undefined;
  }
  if (!WITH_SUBCOMMANDS.has(name)) return [program];

  const pair = `${name} ${next}`;
  if (!PLAIN.test(next) || NEVER_SUBCOMMAND.test(pair)) return undefined;
  if (RUNNER.test(pair)) return after([program, next], rest);
  if (!GROUP.test(pair)) return [program, next];
  const [third = ""] = rest;
  return PLAIN.test(third) && !NEVER_SUBCOMMAND.test(`${pair} ${third}`) ? [program, next, third] : undefined;
}

function after(start: string[], inner: readonly string[]): string[] | undefined {
  const prefix = commandPrefix(inner);
  return prefix && [...start, ...prefix];
}
