export { apiMessage, apiUsage, userMessage } from "@covey/bootstrap";
