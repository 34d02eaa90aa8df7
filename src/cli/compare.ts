import { invalidData, LanewiseError } from '../core/errors.js';
import { type CrossValidation, crossValidate } from '../selection/cross-validate.js';
import type { CrossValidator } from '../selection/folds.js';
import { KFold, StratifiedKFold } from '../selection/splitters.js';
import type { Request } from './arguments.js';
import { makeModel, suitableNames } from './models.js';
import { outlineLines, type Problem, readProblem } from './problem.js';
import { type Report, showProgress } from './terminal.js';

type Outcome = { model: string } & ((CrossValidation & { seconds: number }) | { error: string });

function tryModel(model: string, problem: Problem, cv: CrossValidator, seed: number): Outcome {
  const start = performance.now();
  showProgress(model);
  try {
    const result = crossValidate(makeModel(model, problem, seed), problem.X, problem.y, {
      cv,
      onProgress: ({ done, total }) => showProgress(`${model}: ${done} of ${total} folds`),
    });
    return { model, ...result, seconds: (performance.now() - start) / 1000 };
  } catch (error) {
    if (error instanceof LanewiseError) return { model, error: error.message };
    throw error;
  }
}

function tableLines(outcomes: readonly Outcome[], scoreName: string): string[] {
  const line = (model: string, ...cells: string[]): string =>
    model.padEnd(15) + cells.map((cell) => cell.padStart(10)).join('');
  const figure = (value: number): string => (Math.abs(value) < 1000 ? value.toFixed(4) : value.toExponential(1));
  return [
    line('Model', scoreName, 'Spread', 'Time'),
    ...outcomes.map((outcome) =>
      'error' in outcome
        ? `${line(outcome.model)}failed: ${outcome.error}`
        : line(outcome.model, figure(outcome.mean), figure(outcome.std), `${Math.round(1000 * outcome.seconds)} ms`),
    ),
  ];
}

export async function compare(request: Request): Promise<Report> {
  const problem = await readProblem(request);
  const { outline, X, y } = problem;
  const classifies = outline.task === 'classification';
  // Shuffled, because files are so often sorted.
  const cv = new (classifies ? StratifiedKFold : KFold)({
    nSplits: request.folds,
    shuffle: true,
    randomState: request.seed,
  });
  if (!classifies && X.length < 2 * request.folds) {
    throw invalidData(`R² needs 2 rows in each of ${request.folds} folds, but there are ${X.length}. Lower --folds.`);
  }
  cv.deal(X.length, y);
  const meanOf = (outcome: Outcome): number => ('error' in outcome ? -Number.MAX_VALUE : outcome.mean);
  const models = suitableNames(problem)
    .map((name) => tryModel(name, problem, cv, request.seed))
    .sort((a, b) => meanOf(b) - meanOf(a));
  if ('error' in models[0]) throw invalidData(`Every model failed. ${models[0].model}: ${models[0].error}`);
  const method = `Mean and standard deviation over ${request.folds} shuffled folds; the time is for all of them.`;
  return {
    text: [...outlineLines(outline), '', ...tableLines(models, classifies ? 'Accuracy' : 'R²'), '', method].join('\n'),
    json: { ...outline, scoring: classifies ? 'accuracy' : 'r2', folds: request.folds, models },
  };
}
