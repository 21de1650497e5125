export { plural } from "@covey/internal";
