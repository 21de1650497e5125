import { siblingsOf, stage } from "./library.mjs";

/** Lays out the SDK with the other packages inside it. It declares their dependencies, so an app and Covey share one zod. */
export function stageSdk(sdk, to) {
  const names = siblingsOf(sdk.manifest).map((id) => `@covey/${id}`);
  stage(sdk, to, names);
}
