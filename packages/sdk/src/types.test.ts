// `npm run typecheck` compiles this file, through tsconfig.types.json.
import { expectTypeOf, test } from "vitest";
import {
  type AgentDefinition,
  type Covey,
  type CoveyOptions,
  createCovey,
  type DelegateOptions,
  defineAgent,
  type Profile,
  type RunWorkerOptions,
  type Session,
  type SessionOptions,
  type SpawnRequest,
  z,
} from "./index.js";
import type { TestCoveyOptions, testCovey } from "./testing.js";

type Name = string | undefined;

test("options name an agent by a string, unless they say otherwise", () => {
  expectTypeOf<SessionOptions["agent"]>().toEqualTypeOf<Name>();
  expectTypeOf<DelegateOptions["agent"]>().toEqualTypeOf<Name>();
  expectTypeOf<CoveyOptions["agents"]>().toEqualTypeOf<Name>();
  expectTypeOf<RunWorkerOptions["agents"]>().toEqualTypeOf<Name>();
  expectTypeOf<NonNullable<TestCoveyOptions["session"]>["agent"]>().toEqualTypeOf<Name>();
  expectTypeOf<Parameters<typeof createCovey>[0]>().toEqualTypeOf<CoveyOptions | undefined>();
  expectTypeOf<Parameters<typeof testCovey>[0]>().toEqualTypeOf<TestCoveyOptions | undefined>();
  expectTypeOf<Parameters<Covey["openSession"]>[0]>().toEqualTypeOf<SessionOptions | undefined>();
  expectTypeOf<Parameters<Session["delegate"]>[0]>().toEqualTypeOf<DelegateOptions>();
});

test("isolation is one of the two released kinds, until a plugin declares another", () => {
  type Given = (DelegateOptions | Profile | SpawnRequest)["isolation"];
  expectTypeOf<Given>().toEqualTypeOf<"worktree" | "remote" | undefined>();
});

test("a Covey and a session can be wrapped by code that knows only names", () => {
  const wrap = (covey: Covey): Covey => ({
    ...covey,
    openSession: async (options?: SessionOptions) => {
      const session = await covey.openSession({ ...options, agent: options?.agent?.trim() });
      return { ...session, delegate: (given: DelegateOptions) => session.delegate(given) };
    },
  });
  const pass = (covey: Covey): Covey => ({ ...covey, openSession: (options) => covey.openSession(options) });
  expectTypeOf(pass).toEqualTypeOf(wrap);
  expectTypeOf(wrap).returns.toEqualTypeOf<Covey>();
});

test("an agent that is an object gives its type to the results", () => {
  const agent = defineAgent({ name: "a", instructions: "", outputSchema: z.object({ total: z.number() }) });
  const options: CoveyOptions<AgentDefinition[]> = { agents: [agent] };
  const totals = async () => {
    const session = await (await createCovey(options)).openSession({ agent });
    await session.delegate({ agent, prompt: "" });
    return [(await session.send("")).value?.total, (await session.ask({ agent, prompt: "" })).total] as const;
  };
  expectTypeOf(totals).returns.resolves.toEqualTypeOf<readonly [number | undefined, number]>();
});
