export { type BayesError, bayesErrorRate, type ClassDensities, type MonteCarloOptions } from './bayes-error.js';
export type { Diagnostic, Diagnostics } from './diagnostics.js';
export type { InferenceOptions, Term } from './inference.js';
export { type LogitResult, logit } from './logit.js';
export { type Interval, type OlsResult, ols, type PredictionIntervals } from './ols.js';
