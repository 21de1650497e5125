import { accessAt, ancestorsOf, type Layout, type Zone } from "./layout.js";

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

/** macOS has one loopback for all, so a command can serve and connect there, but not to what was listening before it. */
function loopbackRules(takenPorts: readonly number[]): string[] {
  return [
    '(allow network-bind network-inbound (local ip "localhost:*"))',
    '(allow network-outbound (remote ip "localhost:*"))',
    ...takenPorts.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
  ];
}

/** The system's `mktemp` prefers the user's own temp folder to `TMPDIR`. Only names like those that it makes are opened. */
const MKTEMP_RULE = `(allow file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/T/[^/]+[.]${"[A-Za-z0-9]".repeat(8)}+(/|$)"))`;

const ZONE_RULES: Readonly<Record<Zone["access"], string>> = {
  writable: "allow file-read* file-write*",
  protected: "deny file-write*",
  readable: "allow file-read*",
  view: "allow file-read*",
  hidden: "deny file-read* file-write*",
};

/** The ports that something listens on, from the output of macOS's `netstat -an`. */
export function listeningPorts(table: string): number[] {
  const rows = table.matchAll(/^(?:tcp|udp)\S*\s+\d+\s+\d+\s+\S+\.(\d+)\s+\*\.\*/gm);
  return [...new Set([...rows].map(([, port]) => Number(port)))];
}

interface SeatbeltOptions {
  tempFolder: string;
  /** The workspace and the like, which may themselves have been made by `mktemp`. */
  visible?: readonly string[];
  /** If they are not known, loopback stays closed. */
  takenPorts?: readonly number[];
}

/** The arguments of `sandbox-exec`. Paths go in as parameters, so no name can be read as part of the profile. */
export function seatbeltArguments(layout: Layout, { tempFolder, visible = [], takenPorts }: SeatbeltOptions): string[] {
  const definitions: string[] = [];
  const parameter = (path: string): string => {
    const name = `PATH_${definitions.length}`;
    definitions.push(`${name}=${path}`);
    return `(param "${name}")`;
  };
  const temp = parameter(tempFolder);
  const copies = layout.zones.flatMap((zone) => (zone.access === "view" ? zone.copy : []));
  const shown = [
    ...layout.zones.filter(({ access }) => access !== "hidden").map(({ path }) => path),
    ...[...copies, tempFolder],
  ];
  // Programs look at each folder on the way to a path.
  const onTheWay = [
    ...shown.flatMap(ancestorsOf),
    ...layout.shownLinks.flatMap(({ path }) => [...ancestorsOf(path), path]),
  ];
  // In a profile, the last rule that matches holds.
  const rules = [
    ...BASE_RULES,
    ...(layout.network ? NETWORK_RULES : takenPorts ? loopbackRules(takenPorts) : []),
    MKTEMP_RULE,
    ...visible
      .filter((path) => path.startsWith("/private/var/folders/"))
      .map((path) => `(deny file-write* (subpath ${parameter(path)}))`),
    "(allow system-socket (socket-domain AF_UNIX))",
    ...layout.zones.flatMap(({ path, access }) => {
      const filter = `(subpath ${parameter(path)})`;
      return [`(${ZONE_RULES[access]} ${filter})`, ...(access === "view" ? [`(deny file-write* ${filter})`] : [])];
    }),
    ...copies.map((copy) => `(${ZONE_RULES.writable} (subpath ${parameter(copy)}))`),
    `(allow file-read* file-write* network-bind network-inbound network-outbound (subpath ${temp}))`,
    ...[...new Set(onTheWay)]
      .filter((path) => accessAt(layout.zones, path) === "hidden")
      .map((path) => `(allow file-read-metadata (literal ${parameter(path)}))`),
    ...[...layout.pinned, ...layout.links.map((link) => link.path)].map(
      (path) => `(deny file-write-unlink (literal ${parameter(path)}))`,
    ),
  ];
  return ["-p", rules.join("\n"), ...definitions.flatMap((definition) => ["-D", definition]), "--"];
}
