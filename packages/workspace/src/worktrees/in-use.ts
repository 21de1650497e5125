import * as fs from "node:fs";
import type { Shell } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { orNothing } from "../files/real-path.js";
import { output } from "./programs.js";

/** Whether a process works in the folder or has a file open there, or that cannot be found out. */
export async function isInUse(shell: Shell, root: string, since: number): Promise<boolean> {
  if (fs.existsSync("/proc/self/cwd"))
    return fs.readdirSync("/proc").some((id) => /^\d+$/.test(id) && uses(`/proc/${id}`, root, since));
  const listed = await output(shell, ["lsof", "-nPw", "-Fn", "-u", String(process.getuid?.())], "/");
  return listed?.split("\n").some((line) => isWithin(line.slice(1), root)) ?? true;
}

/** A process that is older than the child is not one of its leftovers, and its many files are not gone through. */
function uses(process: string, root: string, since: number): boolean {
  const leadsIn = (link: string): boolean => isWithin(orNothing(() => fs.readlinkSync(link)) ?? "", root);
  if (leadsIn(`${process}/cwd`)) return true;
  const open = orNothing(() => (fs.lstatSync(process).ctimeMs > since ? fs.readdirSync(`${process}/fd`) : []));
  return open?.some((number) => leadsIn(`${process}/fd/${number}`)) ?? false;
}
