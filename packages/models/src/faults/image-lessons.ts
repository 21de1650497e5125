import { type Message, ProviderError } from "@covey/contracts";
import { fitImages, type Image, type ImageLimits, imagesIn } from "../wire/images.js";
import { ExplainedRefusal } from "./explain.js";

const CANNOT_SEE =
  /(?:not support|unsupported|unknown variant|no endpoints found that support)\W+(?:\w+\W+){0,2}(?:image(?:_url| input|s\b)|vision|multimodal)|image(?:_url| input)s? (?:is|are) (?:not|only) supported|not a multimodal model/i;
const CANNOT_DECODE =
  /could not process image|unable to process input image|failed to load image|(?:unsupported|invalid) image|not represent a valid image/i;
const TOO_MANY = /too many images|many-image|(?:at most|more than|maximum of|up to) \d+ image|number of images/i;
const NAMES_IMAGE = /\bimage(?:s|_url)?\b/i;
const NAMES_TOOL = /schema|\btools[.[]/i;

/**
 * What one model's refusals have taught about images. An image stays in the log for good, so one that is refused
 * would otherwise fail every later step of its agent.
 */
export class ImageLessons {
  /** Replaced by each lesson. */
  limits: ImageLimits;
  readonly #unreadable = new WeakSet<Image>();
  /** The limits of the request for which each was blamed. Calls that fail side by side share them. */
  readonly #blamedUnder = new WeakMap<Image, ImageLimits>();

  constructor(limits: ImageLimits) {
    this.limits = { ...limits, unreadable: this.#unreadable };
  }

  /** Gives `failure`, or a transient one if a next try, which will leave images out, may succeed. */
  learnFrom(failure: ProviderError, messages: readonly Message[], sentWith: ImageLimits): ProviderError {
    const cause = causeOf(failure);
    if (sentWith.maxCount === 0 || !cause) return failure;
    const lesson = cause === "unreadable" ? this.#blame(messages, sentWith) : lowerLimit(cause, messages, sentWith);
    if (!lesson && sentWith === this.limits) return failure;
    if (lesson) this.limits = { ...this.limits, ...lesson };
    return new ProviderError("transient", `${failure.message} The next try will leave images out.`, failure.details);
  }

  /** The server does not say which image it means. Suspect the newest, and if that was wrong, all the others. */
  #blame(messages: readonly Message[], sentWith: ImageLimits): Partial<ImageLimits> | undefined {
    const wasSent = (image: Image): boolean =>
      !this.#unreadable.has(image) || this.#blamedUnder.get(image) === sentWith;
    const groups = messages.map(imagesIn).filter((images) => images.length > 0);
    const newest = groups.pop() ?? [];
    const isFirstGuess = newest.some(wasSent);
    const suspects = (isFirstGuess ? newest : groups.flat()).filter(wasSent);
    if (suspects.length === 0) return undefined;
    if (!isFirstGuess) for (const image of newest) this.#unreadable.delete(image);
    for (const image of suspects) {
      this.#unreadable.add(image);
      this.#blamedUnder.set(image, sentWith);
    }
    return {};
  }
}

type Cause = "blind" | "count" | "bytes" | "unreadable";

function causeOf(failure: ProviderError): Cause | undefined {
  if (CANNOT_SEE.test(failure.message)) return "blind";
  if (CANNOT_DECODE.test(failure.message)) return "unreadable";
  if (failure.fault !== "rejected" || !(failure instanceof ExplainedRefusal)) return undefined;
  if (failure.details.status === 413) return "bytes";
  if (TOO_MANY.test(failure.said)) return "count";
  // Each server has its own words for a bad image, so any mention counts.
  const isAboutBody = failure.details.status === 400 || failure.details.status === 422;
  return isAboutBody && NAMES_IMAGE.test(failure.said) && !NAMES_TOOL.test(failure.said) ? "unreadable" : undefined;
}

/** The real limit is unknown, so it is halved. */
function lowerLimit(
  cause: Exclude<Cause, "unreadable">,
  messages: readonly Message[],
  sentWith: ImageLimits,
): Partial<ImageLimits> | undefined {
  const fitted = fitImages([...messages], sentWith);
  const sent = fitted.flatMap(imagesIn);
  if (sent.length === 0) return undefined;
  if (cause === "blind") return { maxCount: 0 };
  if (cause === "count") return { maxCount: sent.length >> 1 };
  const bytes = sent.reduce((sum, { data }) => sum + data.length, 0);
  // If most of the request is text, compaction is the cure.
  if (2 * bytes < JSON.stringify(fitted).length) return undefined;
  return sent.length > 1 ? { maxTotalBytes: bytes >> 1 } : { maxBytes: bytes - 1 };
}
