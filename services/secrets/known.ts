// The secrets that this process knows of. Whatever leaves it, for the log, a blob, the bus or the screen, is masked (I12).
import { Masker } from "../../src/secrets/masker.js";
import { findSecrets } from "../../src/secrets/recognize.js";

export const knownSecrets = new Masker();
knownSecrets.add(findSecrets(process.env));

export function mask(text: string): string {
  return knownSecrets.maskText(text);
}

export function maskDeep<T>(value: T): T {
  return knownSecrets.maskValue(value);
}
