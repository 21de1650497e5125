export function repeatReminder(tools: string, count: number): string {
  return `You have made the same call (${tools}) ${count} times in a row, with the same result. It will not change. Do something else, or give your answer with what you have and say what is in your way.`;
}
