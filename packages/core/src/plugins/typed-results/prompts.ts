export const SUBMIT_DESCRIPTION =
  "Gives your result and ends your work. Call it once, when you are done. Text outside it is not read.";

export const SUBMIT_FIRST = "Give your result by calling submit_result.";

export const SUBMIT_REMINDER = "You have not given your result. Call submit_result now: text outside it is not read.";

/** For another program, which has no such tool. */
export function answerInJson(schema: object): string {
  return `Your last message must be JSON alone, and fit this JSON Schema: ${JSON.stringify(schema)}`;
}
