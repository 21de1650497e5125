export { isLoopback, proxyFor } from "@covey/internal/proxy";
