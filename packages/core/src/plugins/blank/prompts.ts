export const ASSISTANT = "You are a helpful assistant.";
