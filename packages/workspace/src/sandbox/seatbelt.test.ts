import { expect, test } from "vitest";
import { scratchFolder } from "../../test/bench.js";
import { layOut } from "./layout.js";
import { seatbeltArguments } from "./seatbelt.js";

test("the profile denies by default, narrows from the outside in, and holds no path in its text", () => {
  const root = `${scratchFolder()}/a") (allow default) ("`;
  const sandbox = {
    writable: [root],
    protected: [`${root}/x/.git`, "/elsewhere"],
    hidden: [`${root}/x/.git/key`],
    network: false,
  };
  const [flag, profile = "", ...rest] = seatbeltArguments(layOut(sandbox), "/private/temp");
  expect([flag, ...profile.split("\n").slice(0, 2)]).toEqual(["-p", "(version 1)", "(deny default)"]);
  expect(profile).not.toMatch(/allow default|remote ip/);
  expect(profile.split("\n").slice(-5)).toEqual([
    '(allow file-read* file-write* (subpath (param "PATH_1")))',
    '(deny file-write* (subpath (param "PATH_2")))',
    '(deny file-read* file-write* (subpath (param "PATH_3")))',
    '(deny file-write-unlink (literal (param "PATH_4")))',
    '(deny file-write-unlink (literal (param "PATH_5")))',
  ]);
  const paths = ["/private/temp", root, `${root}/x/.git`, `${root}/x/.git/key`, root, `${root}/x`];
  expect(rest).toEqual([...paths.flatMap((path, index) => ["-D", `PATH_${index}=${path}`]), "--"]);
});

test("the profile opens the network only when asked", () => {
  const [, profile] = seatbeltArguments(layOut({ writable: [], protected: [], hidden: [], network: true }), "/t");
  expect(profile).toContain('(allow network-outbound (remote ip "*:*")');
});
