import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { outputs, withShell } from "./shell-setup.js";

test("zsh's functions run in zsh, and leave their folder and variables", async () => {
  const zsh = execFileSync("sh", ["-c", "command -v zsh"], { encoding: "utf8" }).trim();
  const app = withShell(
    {
      "sub dir/a": "",
      "~/.zprofile": "path=(~/bin $path)",
      "~/functions/lazy": "echo lazy $1",
      "~/.zshrc": `[[ -o interactive ]] || return
        echo noise; setopt extendedglob; alias -g printf=wrong; fpath=(~/functions $fpath); autoload -Uz lazy make
        export OLD=1; versions=(first second); typeset -A names=(a "it's")
        _go() { cd $1 }
        use() { _go $1; export USING="$versions[1] $names[a]"; unset OLD; echo \${(U)1}; cat; return 3 }
        ls() { echo STOOD_IN }`,
    },
    zsh,
  );
  const lines = ["tool; lazy 1", "echo in | use 'sub dir' | cat; use 'sub dir'", 'echo "$USING [$OLD]"; ls'];
  expect(await outputs(app, lines)).toEqual([
    "from home\nlazy 1",
    "SUB DIR\nin\nSUB DIR\n[Exit code 3]",
    "first it's []\na",
  ]);
});

test("a sandbox gets the toolchain and functions, and no other part of the set-up", async () => {
  const app = withShell({
    "bin/.keep": "",
    "~/.bashrc": "export PATH=~/bin:$PATH DATABASE=postgres://private; greet() { echo hello; }",
    "~/.covey/settings.json": { env: { PATH: "$CLAUDE_PROJECT_DIR/bin:$PATH", TMPDIR: "/nowhere", BOARD: "harbour" } },
  });
  const lines = [
    'tool; greet; echo "[$DATABASE] $BOARD"; mktemp >/dev/null',
    `node -e 'for (const f of ["bin/make", process.env.HOME + "/bin/ls"]) try { fs.writeFileSync(f, "") } catch {}; console.log(fs.existsSync(process.env.HOME + "/.bashrc"))'`,
  ];
  const [first, second] = await outputs(app, lines, { session: { permissionMode: "auto" } });
  expect(first).toBe("from home\nhello\n[] harbour");
  expect([app.has("bin/make"), app.has("~/bin/ls"), second]).toEqual([false, false, "false"]);
});

test("start-up files that hang cost one wait", async () => {
  expect(await outputs(withShell({ "~/.bashrc": "sleep 600" }), ["echo a", "echo b"])).toEqual(["a", "b"]);
}, 60_000);
