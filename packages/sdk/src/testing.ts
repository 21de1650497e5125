export * from "@covey/testing";
