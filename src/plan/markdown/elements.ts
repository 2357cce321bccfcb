// Finds elements in text that looks like XML but need not be valid.

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

export function unescapeXml(text: string): string {
  return text
    .replace(/<!\[CDATA\[|\]\]>/g, "")
    .replace(/&(amp|lt|gt|quot|apos);/g, (_, name: string) => ENTITIES[name] ?? "");
}

/** The content of the first element of a name, without the indentation that its lines share. */
export function readElement(text: string, name: string): string | undefined {
  const opening = new RegExp(String.raw`(?<!\`)<${name}(?:\s[^<>]*)?>`, "i").exec(text);
  if (!opening) return undefined;
  const rest = text.slice(opening.index + opening[0].length);
  const end = rest.search(new RegExp(`</${name}>`, "i"));
  if (end < 0) return undefined;
  const content = unescapeXml(rest.slice(0, end));
  const indent = /\n( *)\S/.exec(content)?.[1] ?? "";
  return content.replaceAll(`\n${indent}`, "\n").trim();
}
