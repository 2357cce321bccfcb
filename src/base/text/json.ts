/** Writes JSON in which no character can control a terminal. JSON.stringify alone leaves some of them unescaped. */
export function formatJson(value: unknown, indent?: number): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, undefined, indent).replace(/[\u007f-\u009f\u2028\u2029]/g, escape);
}
