// Finds private keys in PEM form, also inside a program's or a JSON file's strings. A header alone is no key.

const HEADER = String.raw`-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----`;
const FOOTER = String.raw`-----END [A-Z0-9 ]{0,40}-----`;
const ON_NEXT_LINE = String.raw`\r?\n[ \t]{0,40}(?<line>[A-Za-z0-9+/=]{1,4000})\r?(?=\n|$)`;
/** Quotes, escaped line ends and lines such as `Proc-Type: 4,ENCRYPTED` may come before the body. */
const FILLER = String.raw`\\[rn]|[\s"'\x60+,]|[A-Z][\w-]{1,20}: [^\n\\]{0,200}(?=[\n\\])`;
const AFTER_FILLER = String.raw`(?:${FILLER}){1,80}(?<run>[A-Za-z0-9+/=]{32,4000})`;
const PRIVATE_KEY = new RegExp(`${HEADER}(?:${ON_NEXT_LINE}|${AFTER_FILLER})(?:[^]{0,16000}?${FOOTER})?`, "g");

export interface PrivateKey {
  text: string;
  /** The longest piece of its body that stands on one line: the same however the key is indented or quoted. */
  sample: string;
}

export function findPrivateKeys(text: string): PrivateKey[] {
  if (!text.includes("PRIVATE KEY")) return [];
  return Array.from(text.matchAll(PRIVATE_KEY), ({ 0: whole, groups }) => {
    // The first line of a key says little more than its type, so of equally long ones the last is taken.
    const pieces = whole.replaceAll("\\n", "\n").match(/[A-Za-z0-9+/=]{32,}/g) ?? [groups?.line ?? whole];
    return { text: whole, sample: pieces.reduce((best, piece) => (piece.length >= best.length ? piece : best)) };
  });
}
