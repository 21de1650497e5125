type Env = Readonly<Record<string, string | undefined>>;

export function isLoopback(hostname: string): boolean {
  return /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/i.test(
    hostname,
  );
}

/** A variable to try when the one for the URL's scheme is not set. */
export type ProxyFallback = "HTTP_PROXY" | "ALL_PROXY";

/** The proxy through which `url` is reached, and the variable that names it. Lower-case variables win, as in curl. */
export function proxyFor(
  url: URL,
  env: Env,
  fallbacks: readonly ProxyFallback[] = [],
): { variable: string; address: string } | undefined {
  if (isLoopback(url.hostname)) return undefined;
  const exempt = (env.no_proxy || env.NO_PROXY || "").toLowerCase().split(/[\s,]+/);
  if (exempt.some((entry) => entry && covers(entry, url))) return undefined;
  const variable = [`${url.protocol.slice(0, -1)}_proxy`, ...fallbacks]
    .flatMap((name) => [name.toLowerCase(), name.toUpperCase()])
    .find((name) => env[name]?.trim());
  const address = variable && env[variable]?.trim();
  if (!variable || !address) return undefined;
  return { variable, address: address.includes("://") ? address : `http://${address}` };
}

/** An entry is `*`, a domain with its subdomains, an address or a CIDR range; the middle two may name a port. */
function covers(entry: string, url: URL): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (entry === "*" || entry === host) return true;
  if (entry.includes("/")) return inRange(host, entry);
  const [, name, port] = /^(?:\*?\.)?\[?(.*?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  return host === name || host.endsWith(`.${name}`);
}

function inRange(host: string, range: string): boolean {
  const { BlockList, isIP } = process.getBuiltinModule("node:net");
  const [network = "", bits] = range.split("/");
  const version = isIP(host);
  if (!version || version !== isIP(network) || !(Number(bits) <= (version === 4 ? 32 : 128))) return false;
  const family = version === 4 ? "ipv4" : "ipv6";
  const list = new BlockList();
  list.addSubnet(network, Math.max(0, Math.trunc(Number(bits))), family);
  return list.check(host, family);
}
