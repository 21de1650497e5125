const STOP_WORDS = new Set(
  "a about agent an and any are as at be by can do for from help how i in into is it me my need of on or our please should so that the their this to up us use want we what when which who why with you your".split(
    " ",
  ),
);

export function searchWords(text: string): string[] {
  return text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+(\+\+|#)?/gu) ?? [];
}

/** Strips common English endings, so that `optimizing`, `optimizer` and `optimisation` meet. */
export function searchTerm(term: string): string | undefined {
  const word = term.toLowerCase();
  if (STOP_WORDS.has(word)) return undefined;
  return word
    .replace(/(?<=.{3})ies$/, "y")
    .replace(/(?<=.{2}[^s])s$/, "")
    .replace(/(?<=.{4})(ation|ating|ator|ated?|ment|ing|er|or|ed|ion|e)$/, "")
    .replace(/(?<=.{4})is$/, "iz")
    .replace(/(?<=.{3})([gnpt])\1$/, "$1");
}
