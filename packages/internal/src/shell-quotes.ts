const PLAIN = /^[\w@%+=:,./-]+$/;

/** Whether a shell reads it as one word, and as nothing else. */
export function isPlainWord(word: string): boolean {
  return PLAIN.test(word);
}

export function shellQuoted(word: string): string {
  return isPlainWord(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The quote, or the backslash, that is open at the end of a piece of shell. */
export function openQuote(shell: string): string {
  let quote = "";
  for (let at = 0; at < shell.length; at++) {
    const character = shell.charAt(at);
    if (character === "\\" && quote !== "'") {
      if (++at === shell.length) return "\\";
    } else if (character === quote) quote = "";
    else if (quote === "" && (character === '"' || character === "'")) quote = character;
  }
  return quote;
}
