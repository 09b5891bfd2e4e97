/** Letters that no decomposition takes apart. */
const PLAIN: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ð: 'd', ı: 'i', ς: 'σ' };

/** Accents, Hebrew and Arabic vowel points, and what is invisible. The marks of other scripts spell their words. */
const ACCENTS =
  /[\u0300-\u036f]|[\u0591-\u05bd]|[\u05bf\u05c1\u05c2]|[\u064b-\u065f]|[\u00ad\u0640]|[\ufe00-\ufe0f]|\u200c|\u200d/g;

/** Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, where a space does not end each word. */
const UNSPACED = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\u{20000}-\u{323af}`;
const WORD = String.raw`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+|\p{Extended_Pictographic}`;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const NOT_ASCII = /[\u0080-\uffff]/;

const PIECE = 3;
const LONGEST_TERM = 64;

let anyWord: RegExp | undefined;

export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(ACCENTS, '')
    .replace(/[ßæœøłđðıς]/g, (letter) => PLAIN[letter] ?? letter)
    .normalize('NFC');
}

function wordsOf(text: string): string[] {
  const folded = fold(text);
  return folded.match(NOT_ASCII.test(folded) ? (anyWord ??= new RegExp(WORD, 'gu')) : /[a-z0-9]+/g) ?? [];
}

const isUnspaced = (word: string) => word.charCodeAt(0) > 0x7f && STARTS_UNSPACED.test(word);

/** Unspaced text gives a term for each of its characters: that one and the next two. So any part of it can be found. */
function termsOfWord(word: string): string[] {
  if (!isUnspaced(word)) return [word.length > LONGEST_TERM ? Array.from(word).slice(0, LONGEST_TERM).join('') : word];
  const characters = Array.from(word);
  return characters.map((_, at) => characters.slice(at, at + PIECE).join(''));
}

export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const word of wordsOf(text)) for (const term of termsOfWord(word)) terms.push(term);
  return terms;
}

/** One word of a query. A file has it if it has all of its terms. */
export interface Sought {
  word: string;
  terms: string[];
  /** What a longer term that starts the same way is worth. */
  prefixShare: number;
}

export function soughtIn(query: string): Sought[] {
  return [...new Set(wordsOf(query))].map((word) => {
    const terms = termsOfWord(word);
    return isUnspaced(word)
      ? { word, terms: [...new Set(terms.slice(0, Math.max(1, terms.length - PIECE + 1)))], prefixShare: 1 }
      : { word, terms, prefixShare: word.length < 3 ? 0 : 0.6 };
  });
}
