import { expect, test } from "vitest";
import { checkOptions } from "./options.js";

test.each([
  ["postgres://u:hunter2@db.example:6432/app?sslmode=verify-full", "db.example:6432/app"],
  [" postgresql://u:hunter2@[::1]/app\n", "[::1]/app"],
  ["postgres://u:hunter2@/app?host=/run/pg", "/run/pg/app"],
])("the place of %j has no password", (url, place) => {
  expect(checkOptions({ url })).toMatchObject({ url: url.trim(), place, schema: "covey" });
});

test.each([
  [{ url: undefined }, /needs a url/],
  [{ url: " " }, /needs a url/],
  [{ url: "mysql://u:hunter2@host/app" }, /must look like postgres:/],
  [{ url: "postgres://u:hunter2#x@host/app" }, /Percent-encode/],
  [{ url: "postgres://u:hunter2/x@host/app" }, /Percent-encode/],
  [{ url: "postgres://host/app", schema: 'a"; DROP' }, /schema must be/],
  [{ url: "postgres://host/app", maxConnections: 0 }, /maxConnections/],
  [{ url: "postgres://host/app", timeoutMs: Number.NaN }, /timeoutMs/],
])("%j is refused, and no password is shown", (options, message) => {
  expect(() => checkOptions(options)).toThrow(message);
  expect(() => checkOptions(options)).not.toThrow(/hunter2/);
});
