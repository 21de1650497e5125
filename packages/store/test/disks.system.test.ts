import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { FILL, record, runScript, storeIn, tempHome } from "./support.js";

// These need Linux and `unshare`: each mounts a file system that only its own process sees.

const UNSHARE = ["unshare", "--map-root-user", "--mount"];
const REOPEN = "const later = createSqliteStore({ folder: process.env.FOLDER });";

function after(mount: string, home: string): string[] {
  return [...UNSHARE, "env", `FOLDER=${home}`, "sh", "-c", `${mount} && exec "$@"`, "sh"];
}

function lines(stdout: string): Record<string, unknown>[] {
  return JSON.parse(`[${stdout.trim().split("\n")}]`);
}

test("on a full disk the commit fails plainly, what was stored opens, and it goes on once there is room", async () => {
  const home = tempHome();
  mkdirSync(home);
  const script = `
    const fs = await import("node:fs");
    const ballast = process.env.FOLDER + "/ballast";
    fs.writeFileSync(ballast, Buffer.alloc(1e6));
    ${FILL}
    ${REOPEN}
    console.log(JSON.stringify({ read: (await later.read("s", "root")).length }));
    fs.rmSync(ballast);
    await lease.commit([note(stored + 1, "there is room again")]);
    console.log(JSON.stringify({ read: (await later.read("s", "root")).length }));`;
  const { stdout, stderr } = await runScript(home, script, after('mount -t tmpfs -o size=2m tmpfs "$FOLDER"', home))
    .done;
  expect(stderr).toBe("");
  const [failure, whileFull, afterwards] = lines(stdout);
  expect(failure).toMatchObject({ code: "store", message: expect.stringMatching(/the disk is full\. .*Free some/) });
  expect(whileFull).toEqual({ read: failure?.stored });
  expect(afterwards).toEqual({ read: Number(failure?.stored) + 1 });
});

test.each([
  ["read-only", 'mount --bind -o ro "$FOLDER" "$FOLDER"', /writ.*COVEY_HOME/],
  [
    "on a disk with no byte free",
    'cd "$FOLDER" && mount -t tmpfs -o size=1m tmpfs "$FOLDER" && cp -a store "$FOLDER" && { cat /dev/zero > "$FOLDER/ballast" 2>/dev/null; true; }',
    /disk is full/,
  ],
])("a store that is %s can be read, and refuses a new session plainly", async (_, mount, message) => {
  const home = tempHome();
  const write = 'await (await store.create({ id: "s", cwd: "/", at: 0 })).commit([note(1, 0)]); await store.close();';
  await runScript(home, write).done;
  const script = `
    console.log(JSON.stringify({ listed: (await store.list()).length, read: (await store.read("s", "root")).length }));
    await store.create({ id: "t", cwd: "/", at: 0 }).catch(({ code, message }) => console.log(JSON.stringify({ code, message })));`;
  const { stdout, stderr } = await runScript(home, script, after(mount, home)).done;
  expect(stderr).toBe("");
  expect(lines(stdout)).toEqual([
    { listed: 1, read: 1 },
    { code: "store", message: expect.stringMatching(message) },
  ]);
});

test("a holder in another process namespace is seen to be alive, and then to be dead", async () => {
  const home = tempHome();
  const hold = 'await store.create({ id: "s", cwd: "/", at: 0 }); console.log(process.pid); process.stdin.resume();';
  const holder = runScript(home, hold, [...UNSHARE, "--pid", "--kill-child"]);
  expect(String(await holder.firstOutput)).toBe("1\n");
  const store = storeIn(home);
  await expect(store.acquire("s")).rejects.toMatchObject({ code: "session_busy" });
  holder.child.kill("SIGKILL");
  await expect.poll(() => store.find("s"), { timeout: 60_000 }).toMatchObject({ live: false });
  await (await store.acquire("s")).commit([record("root", 1)]);
});
