// From scores to the graph's outputs.

import type { Label } from '../../core/types.js';
import type { Link } from '../../ensemble/ensemble.js';
import { spell } from './categories.js';
import type { Graph } from './graph.js';
import type { DataType } from './messages.js';

/**
 * An ensemble's links, and those of `SGDClassifier`.
 * - `'shares'`: each class's logistic, as a share of their sum.
 * - `'margin'`: the greatest score wins, and there are no probabilities.
 */
export type OutputLink = Link | 'shares' | 'margin';

/** A score of 0 for the first of two classes, beside the second's. */
function paired(graph: Graph, scores: string): string {
  return graph.join([graph.repeat([0], scores), scores]);
}

/** min(z, 0) − log(1 + exp(−|z|)), which cannot underflow. */
function logLogistic(graph: Graph, scores: string): string {
  const size = graph.apply('Abs', [scores]);
  const negativePart = graph.calculate('Div', graph.apply('Sub', [scores, size]), [2]);
  const odds = graph.apply('Exp', [graph.apply('Neg', [size])]);
  return graph.apply('Sub', [negativePart, graph.apply('Log', [graph.calculate('Add', odds, [1])])]);
}

function linked(graph: Graph, scores: string, link: OutputLink, classCount: number): string {
  const softmax = (logits: string): string => graph.apply('Softmax', [logits], { axis: 1 });
  switch (link) {
    case 'identity':
      return scores;
    case 'log':
      return graph.apply('Exp', [scores]);
    case 'logistic':
      return softmax(paired(graph, scores));
    case 'softmax':
      return softmax(scores);
    case 'shares':
      return softmax(logLogistic(graph, scores));
    case 'margin':
      return classCount === 2 ? paired(graph, scores) : scores;
  }
}

function typeOfLabels(classes: readonly Label[]): DataType {
  if (classes.every((label) => typeof label === 'boolean')) return 'bool';
  if (classes.every(Number.isSafeInteger)) return 'int64';
  return classes.every((label) => typeof label === 'number') ? 'double' : 'string';
}

export function writeOutputs(graph: Graph, scores: string, link: OutputLink, classes?: readonly Label[]): void {
  const values = linked(graph, scores, link, classes?.length ?? 0);
  if (!classes) {
    graph.output(graph.apply('Squeeze', [values, graph.constant('int64', [1])]), {
      name: 'prediction',
      type: 'double',
    });
    return;
  }
  const type = typeOfLabels(classes);
  const labels = graph.constant(type, type === 'string' ? Array.from(spell(classes, 'y').keys()) : classes);
  const best = graph.apply('ArgMax', [values], { axis: 1, keepdims: 0 });
  graph.output(graph.apply('Gather', [labels, best]), { name: 'prediction', type });
  if (link !== 'margin') graph.output(values, { name: 'probabilities', type: 'double', cols: classes.length });
}
