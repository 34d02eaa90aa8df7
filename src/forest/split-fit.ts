// A forest's fit in parts: ranges of trees, and then the scores that need them all.

import { Fields } from '../core/saved/fields.js';
import { inParts, PARTS_PER_WORKER, type Range, rangesOf, type SplitFit } from '../core/split-work.js';
import { Levels } from '../data/levels.js';
import { Schema } from '../data/schema.js';
import type { Tree } from '../ensemble/tree.js';
import type { HeldOutScores, RandomForestBase } from './random-forest-base.js';

type Part = { readonly range: Range } | { readonly trees: Tree[] };
type Result = HeldOutScores & { readonly trees: Tree[]; readonly schema?: object };

/** In one part, between which progress is reported and queries get their turn. */
const MOST_TREES = 8;

export function splitByTrees(
  forest: Pick<RandomForestBase<object>, 'needsEvaluation' | 'adopt' | 'startGrowth'>,
  total: number,
): SplitFit<Part, Result, undefined> {
  return {
    async coordinate(job) {
      const run = job.start(undefined);
      let done = 0;
      const parts = await inParts(
        rangesOf(total, Math.max(PARTS_PER_WORKER * job.workers, total / MOST_TREES)),
        (range) => run({ range }),
        ([from, to]) => {
          done += to - from;
          job.report({ done, total });
        },
      );
      const grown = parts.flatMap(({ trees }) => trees);
      const { trees, ...scores } = forest.needsEvaluation ? await run({ trees: grown }) : { trees: grown };
      const schema = Schema.load(new Fields(parts[0].schema), true);
      forest.adopt({ schema, classes: job.classes && new Levels(job.classes) }, trees, scores);
    },
    prepare({ X, y, sampleWeight }) {
      const growth = forest.startGrowth(X, y, sampleWeight);
      return {
        run(part) {
          if ('trees' in part) return { ...growth.evaluate(part.trees), trees: part.trees };
          const [from, to] = part.range;
          return {
            trees: Array.from({ length: to - from }, (_, i) => growth.grow(from + i)),
            schema: from === 0 ? growth.signature.schema.save() : undefined,
          };
        },
        release: () => growth.release(),
      };
    },
  };
}
