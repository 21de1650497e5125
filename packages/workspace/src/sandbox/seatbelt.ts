import type { Layout, Zone } from "./layout.js";

const BASE_RULES = [
  "(version 1)",
  "(deny default)",
  "(allow process-exec process-fork)",
  "(allow signal (target same-sandbox))",
  "(allow process-info* (target same-sandbox))",
  "(allow sysctl-read)",
  "(allow ipc-posix-sem ipc-posix-shm)",
  '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.logger") (global-name "com.apple.bsd.dirhelper"))',
  "(allow file-read*)",
  '(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))',
];

/** The internet and name look-ups, but no other Unix socket: one such as Docker's leads out of the sandbox. */
const NETWORK_RULES = [
  "(allow system-socket)",
  '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
  '(allow network-bind network-inbound (local ip "*:*"))',
  '(allow mach-lookup (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.SystemConfiguration.DNSConfiguration") (global-name "com.apple.trustd.agent") (global-name "com.apple.SecurityServer"))',
];

const ZONE_RULES: Readonly<Record<Zone["access"], string>> = {
  writable: "allow file-read* file-write*",
  protected: "deny file-write*",
  hidden: "deny file-read* file-write*",
};

/** The arguments of `sandbox-exec`. Paths go in as parameters, so no name can be read as part of the profile. */
export function seatbeltArguments(layout: Layout, tempFolder: string): string[] {
  const definitions: string[] = [];
  const parameter = (path: string): string => {
    const name = `PATH_${definitions.length}`;
    definitions.push(`${name}=${path}`);
    return `(param "${name}")`;
  };
  const temp = parameter(tempFolder);
  // In a profile, the last rule that matches holds.
  const rules = [
    ...BASE_RULES,
    ...(layout.network ? NETWORK_RULES : []),
    `(allow file-write* network-bind network-inbound network-outbound (subpath ${temp}))`,
    "(allow system-socket (socket-domain AF_UNIX))",
    ...layout.zones.map(({ path, access }) => `(${ZONE_RULES[access]} (subpath ${parameter(path)}))`),
    ...[...layout.pinned, ...layout.links.map((link) => link.path)].map(
      (path) => `(deny file-write-unlink (literal ${parameter(path)}))`,
    ),
  ];
  return ["-p", rules.join("\n"), ...definitions.flatMap((definition) => ["-D", definition]), "--"];
}
