import * as bootstrap from "@covey/bootstrap";
import * as contracts from "@covey/contracts";
import * as postgres from "@covey/postgres";
import { expect, test } from "vitest";
import * as sdk from "./index.js";

test("no export of one package hides another's", () => {
  for (const part of [bootstrap, contracts, postgres])
    for (const [name, value] of Object.entries(part)) expect(Reflect.get(sdk, name), name).toBe(value);
});
