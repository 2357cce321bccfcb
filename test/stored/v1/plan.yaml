name: night
assumptions: [Receipts are plain text]
kill_criteria: ['test "$(cat src/* | wc -l)" -lt 200']
tasks:
  - id: words
    title: Split a receipt into words
    files: [src/words.js]
    gate: node check.js words
  - id: dates
    title: Read a receipt's date
    files: [src/dates.js]
    gate: node check.js dates
  - id: prices
    title: Read a price as cents
    files: [src/prices.js]
    gate: node check.js prices
  - id: shops
    title: Recognise the shop
    files: [src/shops.js]
    gate: node check.js shops
  - id: train
    title: Train the classifier
    needs: [words]
    run: mkdir -p out && echo 0.93 > out/accuracy
    human_gate: true
    cost: 8 GPU hours, were it real
    artifacts: [out/**]
    allow_empty: true
    gate: grep -q '^0.9' out/accuracy
