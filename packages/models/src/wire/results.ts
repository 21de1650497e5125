import { type Block, type ResultPart, textOf } from "@covey/contracts";
import { STAND_INS } from "./stand-ins.js";

/** A result for an API whose results are text alone, with no flag for a failure. */
export function resultText({ content, isError }: ResultPart): string {
  const text = textOf(content) || STAND_INS.imageFollows;
  return isError && !/^error\b/i.test(text) ? STAND_INS.failure + text : text;
}

/** A result's blocks, for a place that has no flag for a failure. */
export function unflaggedContent({ content, isError }: ResultPart): readonly Block[] {
  return isError ? [{ type: "text", text: STAND_INS.failure }, ...content] : content;
}

export function hasImages({ content }: ResultPart): boolean {
  return content.some((block) => block.type === "image");
}

/** The images that `resultText` leaves out, each under a label, to be sent as the user's. */
export function imagesOfResults(results: readonly ResultPart[]): Block[] {
  return results.flatMap(({ callId, content }): Block[] => {
    const images = content.filter((block) => block.type === "image");
    return images.length > 0 ? [{ type: "text", text: STAND_INS.imageOfCall(callId) }, ...images] : [];
  });
}
