export * from "@covey/bootstrap";
export * from "@covey/contracts";
export * from "@covey/postgres";
