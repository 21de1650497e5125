/** Takes a text out of memory, and gives the function that reads it back at once. */
export type Spill = (text: string) => () => string;
