const { readFileSync } = require("node:fs");

const rates = JSON.parse(readFileSync(`${__dirname}/../rates.json`, "utf8"));

function taxCents(items) {
  return Math.round(items.reduce((sum, item) => sum + item.cents * item.count * rates[item.kind], 0));
}

module.exports = { taxCents };
