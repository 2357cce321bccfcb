import assert from "node:assert/strict";

const [input, expected] = {
  words: ["Two teas", "two,teas"],
  dates: ["03/04/2025", "2025-04-03"],
  prices: ["4.35", "435"],
  shops: ["Paid at Corner Shop", "Corner Shop"],
}[process.argv[2]];
const { read } = await import(`./src/${process.argv[2]}.js`);
assert.equal(String(read(input)), expected);
