import { describe, invalidModel } from '../../core/errors.js';
import type { ForeignModel } from '../foreign.js';
import { parseNumber, type Section } from './sections.js';

/** The line is the objective's name, and then its settings: `binary sigmoid:1`, `regression sqrt`. */
export function readObjective(header: Section, outputs: number): Pick<ForeignModel, 'link' | 'scale' | 'classes'> {
  const [name, ...settings] = header.has('objective=') ? header.text('objective').split(' ', 9) : ['custom'];
  const scale = (): number => parseNumber(settings.find((word) => word.startsWith('sigmoid:'))?.slice(8) ?? '');
  switch (name) {
    case 'regression':
    case 'regression_l1':
    case 'huber':
    case 'fair':
    case 'quantile':
    case 'mape':
      return { link: settings.includes('sqrt') ? 'signedSquare' : 'identity' };
    case 'poisson':
    case 'gamma':
    case 'tweedie':
      return { link: 'log' };
    case 'cross_entropy':
      return { link: 'sigmoid' };
    case 'cross_entropy_lambda':
      return { link: 'softplus' };
    case 'lambdarank':
    case 'rank_xendcg':
      return { link: 'identity' };
    case 'binary':
      return { link: 'logistic', scale: scale(), classes: 2 };
    case 'multiclass':
      return { link: 'softmax', classes: outputs };
    case 'multiclassova':
      return { link: 'sigmoid', scale: scale(), classes: outputs };
    case 'custom':
      // LightGBM itself then predicts the raw score.
      if (outputs === 1) return { link: 'identity' };
      throw invalidModel('it has a custom objective of several classes, whose probabilities the file does not define.');
    default:
      throw invalidModel(`LightGBM's objective ${describe(name)} is not supported.`);
  }
}
