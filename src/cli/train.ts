import { asUsage, choice, type Request } from './arguments.js';
import { makeModel, modelNames } from './models.js';
import { writeOutput } from './output.js';
import { outlineLines, readProblem } from './problem.js';
import { checkNotInput, counted, type Report, showProgress } from './terminal.js';

export async function train(request: Request): Promise<Report> {
  const out = request.out as string;
  checkNotInput(out, [request.file]);
  const problem = await readProblem(request);
  const model = choice('model', request.model, modelNames(problem)) ?? 'forest';
  const estimator = asUsage(() => makeModel(model, problem, request.seed, request.options), '--options: ');
  const saved = estimator
    .fit(problem.X, problem.y, { onProgress: ({ done, total }) => showProgress(`${model}: ${done} of ${total}`) })
    .save();
  await writeOutput(out, saved);
  return {
    text: [
      ...outlineLines(problem.outline),
      `Saved the ${model} model to ${out} (${counted(saved.length, 'byte')})`,
    ].join('\n'),
    json: { ...problem.outline, model, out, bytes: saved.length },
  };
}
