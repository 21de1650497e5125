import assert from "node:assert/strict";
import { createHash, randomBytes, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { agentIdIn, bash, call, delegate, together } from "../../packages/testing/dist/index.js";
import { RUN_FLAGS, until } from "./lab.mjs";

const REMOTE = { isolation: "remote" };
const count = (text, needle) => text.split(needle).length - 1;
const secondsSince = (start) => `${((Date.now() - start) / 1000).toFixed(0)} s`;

async function resultOf({ done }) {
  const { code, stdout, stderr } = await done;
  assert.equal(code, 0, stderr + stdout.slice(0, 2000));
  return JSON.parse(stdout);
}

/** 200 children that each write a file, on three workers. One worker is killed, and then the parent. */
export async function fleet(lab) {
  const names = Array.from({ length: 200 }, (_, index) => `c${index}`);
  const model = await lab.model({
    root: [together(...names.map((name) => delegate(name, { ...REMOTE, description: name }))), "Done."],
    "*": [
      call("Read", { file_path: "README.md" }),
      ({ agent }) => bash(`echo ${agent} >> ${agent}.txt`),
      ({ agent }) => `<answer of ${agent}>`,
    ],
  });
  const workers = await Promise.all(["a", "b", "c"].map((name) => lab.worker(name, ["--concurrency", "12"])));
  const start = Date.now();
  const id = randomUUID();
  const first = lab.covey("-p", "[[root]] begin", "--session-id", id, ...RUN_FLAGS);
  await until(() => model.requests.length > 150 || first.child.exitCode !== null, "a quarter of the steps");
  workers[0].child.kill("SIGKILL");
  await until(() => model.requests.length > 330 || first.child.exitCode !== null, "half of the steps");
  assert.ok(first.child.kill("SIGKILL"), first.stderr + first.stdout);
  await first.done;
  const { agents } = await resultOf(lab.covey("-p", "--resume", id, ...RUN_FLAGS));
  const time = secondsSince(start);

  assert.deepEqual(model.refused, []);
  assert.deepEqual(
    agents.map(({ status }) => status),
    names.map(() => "completed"),
  );
  const heard = model.heardBy("root");
  for (const name of names) assert.equal(count(heard, `<answer of ${name}>`), 1, `results of ${name}`);
  const cutShort = names.filter((name) => model.heardBy(name).includes("outcome is unknown"));
  const written = agents.filter(({ description }) => !cutShort.includes(description));
  for (const { id, description } of written)
    assert.equal(lab.git("show", `covey/${id}:${description}.txt`), `${description}\n`);
  const [{ id: chosen, description }] = written;
  assert.equal((await lab.covey("worktrees", "apply", chosen).done).code, 0);
  assert.equal(readFileSync(join(lab.repository, `${description}.txt`), "utf8"), `${description}\n`);
  const moved = workers.reduce((sum, { stderr }) => sum + count(stderr, "taken over"), 0);
  assert.ok(moved > 0, "The killed worker held no child.");
  return `200 results, each once, in ${time}; ${moved} children taken over, ${cutShort.length} with a command of unknown outcome; ${written.length} branches hold their one line, and one was applied`;
}

/** A conversation of 20 MB that does not compress, which changes workers on the way and is then resumed. */
export async function transcript(lab) {
  const pieces = Array.from({ length: 20 }, () => randomBytes(750_000).toString("base64"));
  const model = await lab.model({
    root: [
      delegate("child", REMOTE),
      ({ heard }) => call("SendMessage", { to: agentIdIn(heard), message: "Again." }),
      "Waiting.",
    ],
    child: [...pieces.map((text) => ({ ...call("Glob", { pattern: "*" }), text })), "First end.", "Second end."],
  });
  const settings = { providers: { anthropic: { contextWindow: 100_000_000 } } };
  const first = await lab.worker("a", [], settings);
  const start = Date.now();
  const parent = lab.covey("-p", "[[root]] begin", ...RUN_FLAGS);
  await until(() => model.of("child").length > 15 || parent.child.exitCode !== null, "15 MB");
  first.child.kill("SIGKILL");
  await lab.worker("b", [], settings);
  await resultOf(parent);
  const last = JSON.stringify(model.of("child").at(-1).turns);
  assert.ok(
    pieces.every((piece) => count(last, piece) === 1),
    "The last request lacks a part of the conversation.",
  );
  assert.deepEqual(
    ["First end.", "Second end."].map((text) => count(model.heardBy("root"), text)),
    [1, 1],
  );
  return `${(last.length / 1e6).toFixed(1)} MB, whole after a killed worker and a resume, in ${secondsSince(start)}`;
}

/** 100 MB that does not compress, and 10,000 small files. */
export async function repository(lab) {
  const large = randomBytes(100_000_000);
  lab.write("large.bin", large);
  for (let index = 0; index < 10_000; index++) lab.write(`src/${index % 100}/${index}.txt`, `${index}\n`);
  const model = await lab.model({
    root: [delegate("first", REMOTE), delegate("second", REMOTE), "Done."],
    "*": [bash("git hash-object large.bin; find src -type f | wc -l")],
  });
  await lab.worker("a");
  const times = [];
  const parent = lab.covey("-p", "[[root]] begin", ...RUN_FLAGS);
  for (const [step, name] of ["first", "second"].entries()) {
    await until(() => model.of("root").length > step, "the spawn");
    const start = Date.now();
    await until(() => model.of(name).length > 0 || parent.child.exitCode !== null, "the child");
    times.push(secondsSince(start));
  }
  await resultOf(parent);
  const hash = createHash("sha1").update(`blob ${large.length}\0`).update(large).digest("hex");
  for (const name of ["first", "second"]) assert.match(model.heardBy(name), new RegExp(`${hash}\\s+10000`));
  return `the first child's first step after ${times[0]}, the second child's after ${times[1]}`;
}

/** A child that writes 50 MB that does not compress. */
export async function changes(lab) {
  const model = await lab.model({
    root: [delegate("child", REMOTE), "Done."],
    child: [bash("head -c 50000000 /dev/urandom > large.bin; git hash-object large.bin"), "Done."],
  });
  await lab.worker("a");
  const parent = lab.covey("-p", "[[root]] begin", ...RUN_FLAGS);
  await until(() => model.of("child").length > 0 || parent.child.exitCode !== null, "the child");
  const start = Date.now();
  await until(() => model.of("root").length > 1 || parent.child.exitCode !== null, "the result");
  const time = secondsSince(start);
  const { agents } = await resultOf(parent);
  assert.ok(model.heardBy("child").includes(lab.git("rev-parse", `covey/${agents[0].id}:large.bin`).trim()));
  return `50 MB on the child's branch after ${time}`;
}

/** The median time from one request of a child to its next, with a model that answers at once. */
export async function overhead(lab) {
  const STEPS = 60;
  const kinds = {
    read: () => call("Read", { file_path: "README.md" }),
    write: (step) => call("Write", { file_path: `${randomUUID()}.txt`, content: `${step}` }),
  };
  const children = Object.keys(kinds).flatMap((kind) =>
    ["local", "remote"].map((place) => ({ kind, place, times: [] })),
  );
  const spawnedAt = [];
  const script = {
    root: children.map(({ kind, place }, index) => () => {
      spawnedAt[index] = performance.now();
      return delegate(`${place}-${kind}`, place === "remote" ? REMOTE : {});
    }),
  };
  for (const { kind, place, times } of children) {
    script[`${place}-${kind}`] = ({ step }) => {
      times.push(performance.now());
      return step < STEPS ? kinds[kind](step) : "Done.";
    };
  }
  await lab.model(script);
  await lab.worker("a");
  await resultOf(lab.covey("-p", "[[root]] begin", ...RUN_FLAGS));
  const lines = children.map(({ kind, place, times }, index) => {
    assert.equal(times.length, STEPS + 1);
    const median = times
      .slice(1)
      .map((time, step) => time - times[step])
      .sort((a, b) => a - b)[STEPS / 2];
    return `\n  ${place} ${kind}: ${median.toFixed(1)} ms a step, ${(times[0] - spawnedAt[index]).toFixed(0)} ms to start`;
  });
  return lines.join("");
}
