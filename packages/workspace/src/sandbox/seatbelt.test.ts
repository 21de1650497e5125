import { mkdirSync, symlinkSync } from "node:fs";
import type { Sandbox } from "@covey/contracts";
import { expect, test } from "vitest";
import { scratchFolder } from "../../test/bench.js";
import { layOut } from "./layout.js";
import { namespaceAdvice } from "./probe.js";
import { listeningPorts, seatbeltArguments } from "./seatbelt.js";

/** The profile's text, and its rules with each parameter's value in its place. */
function profileOf(given: Partial<Sandbox>, options: Partial<Parameters<typeof seatbeltArguments>[1]> = {}) {
  const layout = layOut({ writable: [], protected: [], hidden: [], network: false, ...given });
  const [, text = "", ...rest] = seatbeltArguments(layout, { tempFolder: "/private/temp", ...options });
  const value = (_: string, name: string) =>
    rest.find((each) => each.startsWith(`${name}=`))?.slice(name.length + 1) ?? "";
  return { text, rules: text.split("\n").map((rule) => rule.replace(/\(param "(\w+)"\)/, value)) };
}

test("the profile denies by default, narrows from the outside in, and holds no path in its text", () => {
  const root = `${scratchFolder()}/a") (allow default) ("`;
  const { text, rules } = profileOf({
    writable: [root],
    protected: [`${root}/x/.git`, "/elsewhere"],
    hidden: [`${root}/x/.git/key`],
  });
  expect(rules.slice(0, 2)).toEqual(["(version 1)", "(deny default)"]);
  expect(text).not.toMatch(/allow default|remote ip/);
  expect(rules.filter((rule) => rule.includes(root))).toEqual([
    `(allow file-read* file-write* (subpath ${root}))`,
    `(deny file-write* (subpath ${root}/x/.git))`,
    `(deny file-read* file-write* (subpath ${root}/x/.git/key))`,
    `(deny file-write-unlink (literal ${root}))`,
    `(deny file-write-unlink (literal ${root}/x))`,
  ]);
});

test("the profile hides the home folder but for what is shown, and opens a view's copy in place of the workspace", () => {
  const home = scratchFolder();
  mkdirSync(`${home}/dotfiles/git`, { recursive: true });
  symlinkSync("dotfiles/git", `${home}/.git-settings`);
  const views = [{ folder: `${home}/app`, copy: `${home}/views/app` }];
  const { rules } = profileOf({ hidden: [home], readable: [`${home}/app`, `${home}/.git-settings`], views });
  expect(rules.filter((rule) => rule.includes(home)).map((rule) => rule.replace(home, "~"))).toEqual([
    "(deny file-read* file-write* (subpath ~))",
    "(allow file-read* (subpath ~/app))",
    "(deny file-write* (subpath ~/app))",
    "(allow file-read* (subpath ~/dotfiles/git))",
    "(allow file-read* file-write* (subpath ~/views/app))",
    ...["~", "~/dotfiles", "~/views", "~/.git-settings"].map((path) => `(allow file-read-metadata (literal ${path}))`),
  ]);
});

test("the profile opens the network only when asked, and loopback but for ports that were taken", () => {
  expect(profileOf({ network: true }).text).toContain('(allow network-outbound (remote ip "*:*")');
  const takenPorts = listeningPorts(
    [
      "tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN",
      "tcp46      0      0  *.8080                 *.*                    LISTEN",
      "tcp4       0      0  10.0.0.2.50123         10.0.0.9.443           ESTABLISHED",
    ].join("\n"),
  );
  expect(profileOf({}, { takenPorts }).rules.filter((rule) => rule.includes(" ip "))).toEqual([
    '(allow network-bind network-inbound (local ip "localhost:*"))',
    '(allow network-outbound (remote ip "localhost:*"))',
    '(deny network-outbound (remote ip "localhost:5432"))',
    '(deny network-outbound (remote ip "localhost:8080"))',
  ]);
});

test("the profile lets a bare mktemp write, but not to a workspace that mktemp made", () => {
  const temp = "/private/var/folders/ab/cdef/T";
  const { rules } = profileOf({}, { visible: [`${temp}/tmp.Workspace1`] });
  const at = rules.findIndex((rule) => rule.includes("regex"));
  const opened = new RegExp(/#"(.*)"/.exec(rules[at] ?? "")?.[1] ?? "");
  const names = ["tmp.Ab3dEf9h", "tmp.Ab3dEf9hIj/a", "build.Ab3dEf9h", "covey-sandbox-Ab3dEf", "xcrun_db", "a.json"];
  expect(names.filter((name) => opened.test(`${temp}/${name}`))).toEqual(names.slice(0, 3));
  expect(rules[at + 1]).toBe(`(deny file-write* (subpath ${temp}/tmp.Workspace1))`);
});

test("where the kernel's settings stop bubblewrap, the advice is the commands to run", () => {
  const given = (settings: Record<string, string>) => namespaceAdvice("/usr/bin/bwrap", (name) => settings[name]);
  expect(given({ "kernel/apparmor_restrict_unprivileged_userns": "1" })).toMatch(
    /profile bwrap \/usr\/bin\/bwrap .*userns,.*sudo tee \/etc\/apparmor.d\/bwrap\n.*sudo apparmor_parser -r/,
  );
  expect(given({ "user/max_user_namespaces": "0" })).toContain("sudo sysctl -w user.max_user_namespaces=");
  expect(given({ "kernel/apparmor_restrict_unprivileged_userns": "0" })).toBeUndefined();
});
