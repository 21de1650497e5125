export { formatCall, formatCost, formatDuration, formatTokens, plural } from "@covey/services";
