import { plainText } from '../core/text.js';
import { featureName } from '../data/schema.js';
import type { Signature } from '../ensemble/ensemble.js';
import type { Tree } from '../ensemble/tree.js';
import { branchConditions, roundedText } from './rules.js';
import { summarize } from './summary.js';

interface Visit {
  readonly node: number;
  readonly depth: number;
  /** -1 for the root, which has no condition. */
  readonly parent: number;
  readonly condition: string;
  /** What the node predicts, if the walk stops there. */
  readonly outcome?: string;
}

function columnText(tree: Tree, { schema }: Signature, node: number): string {
  return plainText(featureName(schema, tree.feature[node]));
}

/** The nodes down to `maxDepth`, each before its children. */
function* walk(tree: Tree, { schema, classes }: Signature, maxDepth: number): Generator<Visit> {
  const { prediction, errors } = summarize(tree);
  const stack: Visit[] = [{ node: 0, depth: 0, parent: -1, condition: '' }];
  for (let visit = stack.pop(); visit; visit = stack.pop()) {
    const { node, depth } = visit;
    const isLeaf = tree.feature[node] < 0;
    if (isLeaf || depth >= maxDepth) {
      const value = classes ? plainText(classes.values[prediction[node]]) : roundedText(prediction[node]);
      const share = errors[node] > 0 ? `, ${Math.floor(100 - (100 * errors[node]) / tree.weight[node])}%` : '';
      yield { ...visit, outcome: `${value} (${tree.samples[node]}${share})${isLeaf ? '' : ' …'}` };
      continue;
    }
    yield visit;
    const conditions = branchConditions(tree, schema, node);
    for (let branch = conditions.length - 1; branch >= 0; branch--) {
      stack.push({
        node: tree.childStart[node] + branch,
        depth: depth + 1,
        parent: node,
        condition: conditions[branch],
      });
    }
  }
}

export function treeToText(tree: Tree, signature: Signature, maxDepth: number): string {
  const lines: string[] = [];
  for (const { depth, parent, condition, outcome } of walk(tree, signature, maxDepth)) {
    const rule = parent < 0 ? '' : `${'    '.repeat(depth - 1)}${columnText(tree, signature, parent)} ${condition}`;
    if (rule || outcome) lines.push([rule, outcome].filter(Boolean).join(': '));
  }
  return lines.join('\n');
}

/** Graphviz reads backslash escapes and HTML entities inside a quoted label. */
function dotLabel(text: string): string {
  return `label="${text.replace(/["\\]/g, '\\$&').replace(/&/g, '&amp;')}"`;
}

export function treeToDot(tree: Tree, signature: Signature, maxDepth: number): string {
  const lines = ['digraph tree {', '  node [shape=box];'];
  for (const { node, parent, condition, outcome } of walk(tree, signature, maxDepth)) {
    lines.push(
      `  ${node} [${outcome ? `${dotLabel(outcome)}, style=rounded` : dotLabel(columnText(tree, signature, node))}];`,
    );
    if (parent >= 0) lines.push(`  ${parent} -> ${node} [${dotLabel(condition)}];`);
  }
  return `${lines.join('\n')}\n}\n`;
}
