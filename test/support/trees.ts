/** The nodes of a fitted model's first tree, as plain arrays. */
export function nodesOf(model) {
  const [tree] = model.ensemble.forests[0].trees;
  return Object.fromEntries(Object.entries(tree).map(([name, values]) => [name, Array.from(values)]));
}
