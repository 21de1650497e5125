export * from "@covey/services";
