import { type Message, ProviderError } from "@covey/contracts";
import { type Image, type ImageLimits, imagesIn } from "../wire/images.js";

const CANNOT_SEE =
  /(?:not support|unsupported|unknown variant|no endpoints found that support)\W+(?:\w+\W+){0,2}(?:image(?:_url| input|s\b)|vision|multimodal)|image(?:_url| input)s? (?:is|are) (?:not|only) supported|not a multimodal model/i;
const CANNOT_DECODE =
  /could not process image|unable to process input image|failed to load image|(?:unsupported|invalid) image|not represent a valid image/i;

/**
 * What one model's refusals have taught about images. An image stays in the log for good, so one that is refused
 * would otherwise fail every later step of its agent.
 */
export class ImageLessons {
  /** Replaced by each lesson. */
  limits: ImageLimits;
  readonly #unreadable = new WeakSet<Image>();

  constructor(limits: ImageLimits) {
    this.limits = { ...limits, unreadable: this.#unreadable };
  }

  /** Gives `failure`, or a transient one if a next try, which will leave images out, may succeed. */
  learnFrom(failure: ProviderError, messages: readonly Message[], sentWith: ImageLimits): ProviderError {
    const blind = CANNOT_SEE.test(failure.message);
    if (sentWith.maxCount === 0 || !(blind || CANNOT_DECODE.test(failure.message))) return failure;
    // The server does not say which image it means. The earlier ones have passed before, so suspect the newest.
    const newest = messages.map(imagesIn).findLast((images) => images.some((image) => !this.#unreadable.has(image)));
    if (!newest && sentWith === this.limits) return failure;
    if (!blind) for (const image of newest ?? []) this.#unreadable.add(image);
    if (newest) this.limits = { ...this.limits, ...(blind && { maxCount: 0 }) };
    return new ProviderError("transient", `${failure.message} The next try will leave it out.`, failure.details);
  }
}
