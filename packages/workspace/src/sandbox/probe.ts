import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Environment } from "../environment.js";
import { isOutOfDescriptors, requireDescriptors } from "../shell/descriptors.js";
import { findProgram, systemFirstPath } from "../shell/programs.js";
import { ISOLATION_FLAGS } from "./bubblewrap.js";
import { layOut } from "./layout.js";
import { seatbeltArguments } from "./seatbelt.js";

const PROBE_TIMEOUT_MS = 30_000;

export type Backend = { kind: "bubblewrap" | "seatbelt"; program: string } | { kind: "none"; reason: string };

/**
 * Really runs the sandbox, since containers and hardened kernels often have the program but forbid what it does.
 * Rejects if it cannot tell for want of file descriptors.
 */
export async function probe(env: Environment): Promise<Backend> {
  requireDescriptors();
  if (process.platform === "darwin") {
    const layout = layOut({ writable: [], protected: [], hidden: [], network: false });
    const args = seatbeltArguments(layout, { tempFolder: "/private/var/empty", takenPorts: [1] });
    return tryBackend("seatbelt", "/usr/bin/sandbox-exec", args, () => "Run Covey outside any other sandbox.");
  }
  if (process.platform !== "linux") return { kind: "none", reason: "Covey has a sandbox on Linux and macOS only." };
  const program = findProgram("bwrap", systemFirstPath(env));
  if (program) {
    const args = [...ISOLATION_FLAGS, "--unshare-net", "--"];
    return tryBackend("bubblewrap", program, args, () => namespaceAdvice(program, kernelSetting) ?? GENERAL_ADVICE);
  }
  const install = "bubblewrap is not installed. Install it, for example with: sudo apt install bubblewrap";
  return { kind: "none", reason: [install, namespaceAdvice("/usr/bin/bwrap", kernelSetting)].join("\n").trim() };
}

const GENERAL_ADVICE = "Allow unprivileged user namespaces, in the kernel's, AppArmor's or the container's settings.";

/** The commands that let bubblewrap make its namespaces, if a setting of the kernel forbids that. */
export function namespaceAdvice(program: string, setting: (name: string) => string | undefined): string | undefined {
  if (setting("kernel/apparmor_restrict_unprivileged_userns") === "1") {
    const path = /^[\w/.+-]+$/.test(program) ? program : "/usr/bin/bwrap";
    return [
      "AppArmor keeps bubblewrap from making user namespaces, as it does on Ubuntu 24.04. To allow that program alone, run:",
      `  echo 'abi <abi/4.0>, profile bwrap ${path} flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap`,
      "  sudo apparmor_parser -r /etc/apparmor.d/bwrap",
    ].join("\n");
  }
  const off = Object.entries({ "kernel/unprivileged_userns_clone": 1, "user/max_user_namespaces": 15000 }).find(
    ([name]) => setting(name) === "0",
  );
  return (
    off && `User namespaces are turned off. To turn them on, run: sudo sysctl -w ${off[0].replace("/", ".")}=${off[1]}`
  );
}

function kernelSetting(name: string): string | undefined {
  try {
    return readFileSync(`/proc/sys/${name}`, "utf8").trim();
  } catch {
    return undefined;
  }
}

function tryBackend(
  kind: "bubblewrap" | "seatbelt",
  program: string,
  args: string[],
  advice: () => string,
): Promise<Backend> {
  return new Promise((settle, fail) => {
    const options = { cwd: "/", env: {}, timeout: PROBE_TIMEOUT_MS };
    execFile(program, [...args, "/bin/sh", "-c", ":"], options, (error, _stdout, stderr) => {
      if (!error) return settle({ kind, program });
      if (isOutOfDescriptors(error)) return fail(error);
      const cause = stderr.trim() || `it ended with ${error.code ?? error.signal}`;
      settle({ kind: "none", reason: `${program} does not work here (${cause}). ${advice()}` });
    });
  });
}
