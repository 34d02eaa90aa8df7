import { describe, invalidData, messageOf } from '../core/errors.js';
import { plainText } from '../core/text.js';
import { ImportedModel } from '../imported/imported-model.js';
import { logit } from '../stats/logit.js';
import { ols } from '../stats/ols.js';
import { type Request, UsageError } from './arguments.js';
import { outlineOfImported } from './imported.js';
import { readModel } from './model-file.js';
import { outlineLines } from './outline.js';
import { readProblem, tableOf } from './problem.js';
import type { Report } from './terminal.js';

function summaryOfModel(file: string): Report {
  const needs = 'summary needs --target, or a model from another library.';
  let model: unknown;
  try {
    ({ model } = readModel(file));
  } catch (error) {
    throw new UsageError(
      /\.(csv|tsv|parquet|arrows?|feather)$|^-$/i.test(file) ? needs : `${needs} ${messageOf(error)}`,
    );
  }
  if (!(model instanceof ImportedModel)) throw new UsageError(needs);
  return outlineOfImported(model);
}

export async function summary(request: Request): Promise<Report> {
  if (request.csv.target === undefined) return summaryOfModel(request.file);
  const problem = await readProblem(request);
  const { y, outline } = problem;
  const X = tableOf(problem);
  if (outline.classes && outline.classes > 2) {
    throw invalidData(
      `summary takes a number or two classes as its target, but ${describe(outline.target)} has ${outline.classes} classes.`,
    );
  }
  const lines = outlineLines(outline, 'a missing cell');
  if (outline.classes) {
    const result = logit(X, y);
    const { model, covariance: _, ...figures } = result;
    const [negative, positive] = model.classes;
    const title = `Logistic regression: the log odds of ${plainText(positive)} against ${plainText(negative)}`;
    return {
      text: [...lines, '', title, result].join('\n'),
      json: { ...outline, method: 'logit', positive, ...figures },
    };
  }
  const result = ols(X, y as Float64Array);
  const { model: _model, covariance: _covariance, residuals: _residuals, ...figures } = result;
  return { text: [...lines, '', 'Least squares', result].join('\n'), json: { ...outline, method: 'ols', ...figures } };
}
