export { scoreGaussianEntries, scoreGaussianRows, sumAtZero } from './gaussian';
export { addClassEntries, addClassRows } from './moments';
