export const OUTPUT_WAS_CUT =
  "Your reply reached the output limit and was cut, and a tool call that it cut was not run. Go on from exactly where it stopped, in smaller pieces, without repeating yourself.";
