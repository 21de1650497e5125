// The encodings that came before Unicode. Their tables are large, so import this module on use.
import { analyse } from "chardet";
import iconv from "iconv-lite";

export interface Charset {
  name: string;
  decode(bytes: Uint8Array): string;
  /** Undefined if it lacks one of the characters. */
  encode(text: string): Uint8Array | undefined;
  /** Decodes successive pieces. Call it with nothing at the end. */
  decoder(): (piece?: Uint8Array) => string;
}

/** Undefined for a name that is not known. */
export function charsetNamed(name: string): Charset | undefined {
  if (!iconv.encodingExists(name)) return undefined;
  const decode = (bytes: Uint8Array): string => iconv.decode(bytes, name);
  return {
    name,
    decode,
    encode(text) {
      const bytes = iconv.encode(text, name);
      return !text.includes("\uFFFD") && decode(bytes) === text ? bytes : undefined;
    },
    decoder() {
      const decoder = iconv.getDecoder(name);
      return (piece) => (piece ? decoder.write(Buffer.from(piece)) : (decoder.end() ?? ""));
    },
  };
}

/** How much of a sample, from 0 to 1, reads as real words. */
type Fit = (text: string, name: string) => number;

/** In order of preference, with chardet's name for each where that differs. */
const CANDIDATES: readonly (readonly [name: string, fit: Fit, known?: string])[] = [
  ["Shift_JIS", ideographs(/^(8[1-47-9a-f]|9[0-8])..$/)],
  ["EUC-KR", ideographs(/^(a[13]|b.|c[0-8])[a-f].$/)],
  ["GB18030", ideographs(/^(a[13]|[bc].|d[0-7])[a-f].$/)],
  ["EUC-JP", ideographs(/^(a[13-5]|[bc].)..$/)],
  ["Big5", ideographs(/^(a[14-9a-f]|b.|c[0-6])..$/)],
  ["windows-1251", alphabet("Ёё\\u0410-\\u044fЄІЇєіїҐґЎўЂђЈ-Ћј-ћЏџ")],
  ["KOI8-R", alphabet("Ёё\\u0410-\\u044f")],
  ["IBM866", alphabet("Ёё\\u0410-\\u044f")],
  ["windows-1253", alphabet("\\u0386-\\u03ce"), "ISO-8859-7"],
  ["windows-1255", alphabet("\\u05d0-\\u05ea"), "ISO-8859-8"],
  ["windows-1256", alphabet("\\u0621-\\u0652پچژگک")],
];

const LEAST_FIT = 0.7;
const SAMPLE_BYTES = 8192;

/**
 * The encoding of text that is not valid UTF-8. Undefined means Windows-1252, or no good reason to think otherwise.
 * chardet takes code with a few foreign comments for English, so it sees only the foreign words, and only ranks the
 * encodings in which those look like words.
 */
export function guessCharset(bytes: Uint8Array): Charset | undefined {
  const words = foreignWords(bytes);
  if (words === "") return undefined;
  const sample = Buffer.from(words, "latin1");
  // It gives no verdict on a few characters.
  const verdicts = analyse(Buffer.from(words.repeat(Math.ceil(600 / words.length)), "latin1"));
  const confidence = (...names: (string | undefined)[]): number =>
    Math.max(0, ...verdicts.flatMap((verdict) => (names.includes(verdict.name) ? verdict.confidence : [])));
  const [best] = CANDIDATES.map(([name, fit, known]) => {
    const fitness = fit(iconv.decode(sample, name), name);
    return { name, fitness, score: fitness + confidence(name, known) / 400 };
  })
    .filter(({ fitness }) => fitness >= LEAST_FIT)
    .sort((a, b) => b.score - a.score);
  const name = best?.name ?? latinVariant(words);
  return name === undefined ? undefined : charsetNamed(name);
}

/** The runs of bytes that hold a high one, a character for each byte. No byte below 0x30 is part of a wider character. */
function foreignWords(bytes: Uint8Array): string {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString("latin1");
  let words = "";
  for (const [word] of text.matchAll(/[\x30-\xff]+/g)) {
    if (/[\x80-\xff]/.test(word)) words += `${word.slice(0, SAMPLE_BYTES)} `;
    if (words.length >= SAMPLE_BYTES) break;
  }
  return words;
}

/** `everyday` matches the bytes, in hex, of the characters that nearly all text keeps to. */
function ideographs(everyday: RegExp): Fit {
  return (text, name) => {
    let [all, good] = [0, 0];
    for (const { 0: run, index } of text.matchAll(/\P{ASCII}+/gu)) {
      // Read wrongly, an accent or a curly quote becomes one such character in a Latin word.
      const isStray = run.length === 1 && /[a-z]/i.test(text.charAt(index - 1) + text.charAt(index + 1));
      for (const character of run) {
        all += character === "\uFFFD" ? 5 : 1;
        if (!isStray && everyday.test(iconv.encode(character, name).toString("hex"))) good += 1;
        // Half-width katakana are usual in old Japanese files, and also what other text looks like as Shift_JIS.
        else if (/[\uff66-\uff9f]/.test(character)) good += 0.6;
      }
    }
    return good / Math.max(all, 1);
  };
}

function alphabet(letters: string): Fit {
  const isWord = new RegExp(`^[${letters}]+$`);
  const weightOf = (word: string): number => {
    if (!isWord.test(word)) return 0;
    if (word.toUpperCase() === word.toLowerCase()) return 0.9;
    return /^.\p{Ll}*$/u.test(word) ? 1 : /^\p{Lu}+$/u.test(word) ? 0.8 : 0;
  };
  return (text) => {
    const words = (text.match(/[^\0-@[-`{-\x7f«»“”„–—…№،؟]+/g) ?? []).filter((word) => /\P{ASCII}/u.test(word));
    if (!words.some((word) => word.length >= 4 && weightOf(word) > 0)) return 0;
    const total = (weight: (word: string) => number): number =>
      words.reduce((sum, word) => sum + word.length * weight(word), 0);
    return total(weightOf) / total(() => 1);
  };
}

/** These differ from Windows-1252 in a few letters, which there would be signs, or letters of unrelated languages. */
function latinVariant(words: string): string | undefined {
  const count = (letters: RegExp): number => words.match(letters)?.length ?? 0;
  // Turkish has a dotless i where Icelandic has ý, but no á, í or ó.
  if (count(/\xfd/g) >= 2 && count(/[\xe1\xed\xf3]/g) === 0) return "windows-1254";
  const hasSignsInWords = count(/[a-z\xe0-\xff][\x9f\xb1\xb3\xb6\xb9\xbe\xbf](?=[a-z\xe0-\xff])/g) >= 2;
  const isCzech = count(/\xf8/g) > 0 && count(/[\x9a\x9e\xec\xf9]/g) > 0 && count(/[\xe5\xe6]/g) === 0;
  if (!hasSignsInWords && !isCzech) return undefined;
  return count(/[\x80-\x9f]/g) === 0 && count(/[\xb1\xb6\xbe]/g) > 0 ? "ISO-8859-2" : "windows-1250";
}
