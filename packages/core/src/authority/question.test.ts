import type { ApprovalSubject } from "@covey/contracts";
import { describe, expect, test } from "vitest";
import { bash, edit, type Probe, type RigOptions, read, rig } from "../../test/authority-rig.js";

async function asked(probe: Probe, options?: RigOptions) {
  const { call, questions } = rig(options);
  await call(probe);
  return questions[0] as Extract<ApprovalSubject, { kind: "permission" }>;
}

describe("the wider rules of a question", () => {
  test.each([
    ["npm test -- --watch=false", ["npm test *"]],
    ["npm run build --if-present", ["npm run build *"]],
    ["cd src && cargo test parser 2>&1 | tail -5", ["cargo test *"]],
    ["python3 -m pytest -q", ["python3 -m pytest *"]],
    ["uv run pytest -k a", ["uv run pytest *"]],
    ["npx vitest run a", ["npx vitest *"]],
    ["node scripts/build.js --fast", ["node scripts/build.js *"]],
    ["./gradlew test --info", ["./gradlew test *"]],
    ['git add -A && git commit -m "a; b"', ["git add *", "git commit *"]],
    ["NODE_OPTIONS=--inspect npm test x", ["NODE_OPTIONS=--inspect npm test *"]],
    ["npm test && git push origin main", ["npm test *", "git push origin main"]],
  ])("of %s are %j", async (line, patterns) => {
    expect((await asked(bash(line))).wider).toEqual(patterns.map((pattern) => `Bash(${pattern})`));
  });

  test.each([
    "rm -rf src",
    "git push origin main",
    "git -c core.pager=x commit",
    "python -c 'print(1)'",
    "uv run python -c 1",
    "curl https://a.invalid",
    "docker run image",
    "npm run",
    "make",
    "$TOOL build",
  ])("do not widen %s", async (line) => {
    const { wider = [], rules } = await asked(bash(line));
    expect(rules).toHaveLength(1);
    expect(wider.filter((rule) => rule.endsWith(" *)"))).toEqual([]);
  });

  test("cover the next call like it, and nothing that rides on it", async () => {
    const { call, decide, saved } = rig({
      person: (subject) =>
        saved.length === 0 && subject.kind === "permission"
          ? { decision: "allow", scope: "always", rules: subject.wider }
          : { decision: "deny" },
    });
    await call(bash("npm test a"));
    expect(saved).toEqual(["Bash(npm test *)"]);
    const decisions = [];
    for (const line of ["npm test", "npm test b", "npm testx", "npm test; rm a", "npm test $(rm a)", "npm test > a"])
      decisions.push(await decide(bash(line)));
    expect(decisions).toEqual(["allow", "allow", "ask", "ask", "ask", "ask"]);
  });

  test("are not offered where they would not spare the question", async () => {
    expect(await asked(bash("npm test a"), { ask: ["Bash(npm:*)"] })).not.toHaveProperty("wider");
    expect(await asked(bash("npm test $(cat a) $X"), { deny: ["Bash(npm test --evil)"] })).not.toHaveProperty("wider");
  });

  test("name the folder of a file that is read, unless it is the home folder or a hidden one", async () => {
    const files = { "../home/lib/deep/a.py": "", "../home/.ssh/config": "" };
    expect((await asked(read("../home/lib/deep/a.py"), { files })).wider).toEqual([
      expect.stringMatching(/^Read\(\/\/.*\/home\/lib\/deep\/\*\*\)$/),
    ]);
    for (const path of ["../home/notes.txt", "../home/.ssh/config"])
      expect(await asked(read(path), { files })).not.toHaveProperty("wider");
  });
});

test("all edits are offered only where that mode would let the call through", async () => {
  expect((await asked(edit("src/a.ts"))).isEdit).toBe(true);
  for (const path of ["../home/notes.txt", ".covey/settings.json"])
    expect((await asked(edit(path))).isEdit).toBeUndefined();
});

test("a question says where a link leads, and which of a command's paths is meant", async () => {
  expect((await asked(edit("out/notes.txt"))).why).toMatch(/outside the workspace \(.*\/home\/notes\.txt\)$/);
  expect((await asked(bash("cat README.md ../home/notes.txt"))).why).toMatch(/\/home\/notes\.txt\)$/);
  expect(await asked(edit("src/a.ts"))).not.toHaveProperty("why");
});
