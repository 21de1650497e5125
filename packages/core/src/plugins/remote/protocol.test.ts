import fc from "fast-check";
import { expect, test } from "vitest";
import { EpochFence, type Frame } from "./protocol.js";

const claim = (epoch: number): Frame => ({ by: "worker", epoch, items: [{ kind: "claim", worker: "w" }] });
const entry = { type: "settled", outcome: { status: "completed", text: "" } } as const;
const settle = (epoch: number): Frame => ({
  by: "worker",
  epoch,
  items: [{ kind: "record", record: { agentId: "a", seq: 2, key: "#2", at: 0, entry } }],
});
const REVOKE: Frame = { by: "parent", items: [{ kind: "revoke" }] };

test("a frame counts unless a later worker, an outcome or a revocation that counted came before it", () => {
  const epochs = fc.integer({ min: 1, max: 4 });
  const frames = fc.oneof({ weight: 8, arbitrary: epochs.map(claim) }, epochs.map(settle), fc.constant(REVOKE));
  const isFinal = ({ items }: Frame): boolean => items[0]?.kind !== "claim";
  const outranks = (a: Frame, b: Frame): boolean => a.by === "worker" && b.by === "worker" && a.epoch > b.epoch;
  const property = fc.property(fc.array(frames), (sent) => {
    const fence = new EpochFence();
    const counted: Frame[] = [];
    for (const frame of sent) {
      const isVoid = counted.some((earlier) => isFinal(earlier) || outranks(earlier, frame));
      expect(fence.admit(frame)).toEqual(isVoid ? undefined : frame);
      if (!isVoid) counted.push(frame);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a frame of the wrong shape is an error, not a step", () => {
  const quote = { inputUsd: -5, perOutputTokenUsd: 0 };
  const request = { for: "budget", model: "m", quote, maxOutputTokens: 1 };
  for (const frame of ["text", { by: "worker", epoch: 1, items: [{ kind: "request", id: "1.1", request }] }]) {
    expect(() => new EpochFence().admit(frame)).toThrow("A message from the pool cannot be read");
  }
});
