function totalCents(items) {
  return items.reduce((sum, item) => sum + item.cents * item.count, 0);
}

module.exports = { totalCents };
