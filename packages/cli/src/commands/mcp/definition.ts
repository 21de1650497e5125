// A server's entry in `.mcp.json` form, from the command line. No error quotes a value, which may hold a key.
import { z } from "@covey/contracts";
import { usageError } from "../../flags.js";

export interface AddFlags {
  transport?: "stdio" | "http" | "sse";
  env?: string[];
  header?: string[];
  clientId?: string;
  callbackPort?: string;
}

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const values = z.record(z.string(), scalar).optional();
const isAddress = (text: string): boolean => text.includes("${") || (/^https?:\/\//i.test(text) && URL.canParse(text));
const commandSchema = z.object({
  type: z.literal("stdio").optional(),
  command: z.string().trim().min(1),
  args: z.array(scalar).optional(),
  env: values,
});
const urlSchema = z.object({
  type: z.enum(["http", "sse", "streamable-http"]).optional(),
  url: z.string().refine(isAddress, "must be an http or https address"),
  headers: values,
  oauth: z.object({ callbackPort: z.int().min(1).max(65_535).optional() }).optional(),
});

export function definitionOf([first = "", ...args]: readonly string[], flags: AddFlags): object {
  const { env, header, clientId, callbackPort } = flags;
  const type = flags.transport ?? (/^[a-z][\w+.-]*:\/\//i.test(first) ? "http" : "stdio");
  if (type === "stdio") {
    if (header || clientId || callbackPort) throw usageError("--header, --client-id and --callback-port need a URL.");
    return checked({
      type,
      command: first,
      args,
      ...(env && { env: pairs(env, /^(\w+)=(.*)$/s, "--env NAME=value") }),
    });
  }
  if (env) throw usageError("--env needs a command. For a URL, use --header.");
  if (args.length > 0) throw usageError("Nothing can follow a URL. Put quotes around a header.");
  const headers = header && pairs(header, /^\s*([\w!#$%&'*+.^`|~-]+)\s*:\s*(.*?)\s*$/, '--header "Name: value"');
  const oauth = { clientId, callbackPort: callbackPort === undefined ? undefined : Number(callbackPort) };
  return checked({ type, url: first, ...(headers && { headers }), ...((clientId || callbackPort) && { oauth }) });
}

export function parseDefinition(json: string): object {
  let value: unknown;
  try {
    value = JSON.parse(json.trim());
  } catch {
    throw usageError('The server is not JSON. Write it as \'{"command": "…", "args": []}\' or \'{"url": "…"}\'.');
  }
  return checked(Object(value));
}

function checked(server: object): object {
  const [issue] = ("url" in server ? urlSchema : commandSchema).safeParse(server).error?.issues ?? [];
  if (issue) throw usageError(`The server's ${issue.path.join(".") || "entry"} cannot be used: ${issue.message}.`);
  return server;
}

function pairs(texts: readonly string[], form: RegExp, example: string): Record<string, string> {
  return Object.fromEntries(
    texts.map((text) => {
      const [, name, value = ""] = form.exec(text) ?? [];
      if (name === undefined) throw usageError(`Write it as ${example}.`);
      return [name, value];
    }),
  );
}
