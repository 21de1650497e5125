const { totalCents } = require("./cart.js");
const money = require("./money.js");
const { taxCents } = require("./tax.js");

function receipt(items) {
  const lines = items.map((item) => `${item.count} x ${item.name}`);
  return [...lines, `Total: ${money.formatCents(totalCents(items) + taxCents(items))}`];
}

module.exports = { receipt };
