export { type ApiMessage, apiMessage, apiUsage, userMessage } from "@covey/bootstrap";
