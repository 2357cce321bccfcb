// The secrets that this process knows of. Whatever leaves it, for the log, a blob, the bus or the screen, is masked (I12).
import { Masker } from "../../src/secrets/masker.js";
import { secretsAmong } from "../../src/secrets/recognize.js";

export const knownSecrets = new Masker();
knownSecrets.add(secretsAmong(process.env));

export function mask(text: string): string {
  return knownSecrets.text(text);
}

export function maskDeep<T>(value: T): T {
  return knownSecrets.deep(value);
}
