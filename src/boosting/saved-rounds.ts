// AdaBoost's rounds in a saved model.

import type { Fields } from '../core/saved/fields.js';
import { NumberReader, NumberWriter } from '../core/saved/packed-numbers.js';
import type { Schema } from '../data/schema.js';
import { loadPlainTree, loadTrees, saveTrees } from '../tree/saved-trees.js';
import type { Round } from './ada-rounds.js';

/** Far above any learner's weight or leaf's confidence. */
const LARGEST_VOTE = 1e9;
const LARGEST_ERROR = 2;

export function saveRounds(rounds: readonly Round[]): object {
  const votes = new NumberWriter();
  for (const round of rounds) for (const vote of round.votes) votes.real(vote);
  return {
    trees: saveTrees(rounds.map(({ tree }) => tree)),
    votes: votes.finish(),
    weights: Float64Array.from(rounds, ({ weight }) => weight),
    errors: Float64Array.from(rounds, ({ error }) => error),
  };
}

export function loadRounds(saved: Fields, schema: Schema, classCount: number, isReal: boolean): Round[] {
  const [least, most] = isReal ? [-LARGEST_VOTE, LARGEST_VOTE] : [0, classCount - 1];
  // Format 1 has an object for each round.
  if (saved.has('rounds')) {
    return saved.objects('rounds').map((round) => {
      const tree = loadPlainTree(round.object('tree'), schema, classCount);
      return {
        tree,
        votes: round.array('votes', [Float64Array], { length: tree.feature.length, least, most }),
        error: round.number('error', 0, LARGEST_ERROR),
        weight: round.number('weight', Number.MIN_VALUE, LARGEST_VOTE),
      };
    });
  }
  const weights = saved.array('weights', [Float64Array], { least: Number.MIN_VALUE, most: LARGEST_VOTE });
  const errors = saved.array('errors', [Float64Array], { length: weights.length, least: 0, most: LARGEST_ERROR });
  const reader = new NumberReader(saved.object('votes'));
  const rounds = loadTrees(saved, schema, classCount, weights.length).map((tree, t) => {
    const votes = new Float64Array(tree.feature.length).map(() => reader.real());
    const areInRange = votes.every((vote) => vote >= least && vote <= most);
    saved.check('votes', areInRange, `within ${least} to ${most}`);
    return { tree, votes, error: errors[t], weight: weights[t] };
  });
  reader.finish();
  return rounds;
}
