// Some agents print a message as many JSON events with a few characters each, so no line holds a whole secret (I12).
import { groupBy } from "../base/groups.js";

const PIECE = /"(text|content|delta|thinking)": ?"([^"\\\n]*(?:\\.[^"\\\n]*)*)"/g;

/** Leaves the pieces of messages out of a program's raw output if they spell a secret. The transcript has them joined. */
export function maskPieces(output: string, mask: (text: string) => string): string {
  const byField = groupBy([...output.matchAll(PIECE)], ([, field = ""]) => field);
  const messages = [...byField.values()].map((pieces) => pieces.map(([, , text]) => text).join(""));
  return messages.every((text) => mask(text) === text) ? output : output.replace(PIECE, '"$1":"[masked]"');
}
