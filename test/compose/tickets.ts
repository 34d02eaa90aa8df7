import { Random } from '../../src/core/random.js';
import {
  ColumnTransformer,
  DateFeatures,
  makePipeline,
  SimpleImputer,
  StandardScaler,
  TfidfVectorizer,
} from '../../src/index.js';

const FILLERS = ['printer', 'screen', 'login', 'mail', 'today', 'again', 'please', 'help'];

/** Support tickets. The word "outage", the plan and the hour of opening decide the targets; `id` and `age` do not. */
export function makeTickets(rows = 240, seed = 0) {
  const random = new Random(seed);
  const [X, urgent, hours] = [[], [], []];
  for (let row = 0; row < rows; row++) {
    const [isOutage, hour, plan] = [random.below(2), random.below(24), ['free', 'team', 'gold'][random.below(3)]];
    const words = Array.from({ length: 3 }, () => FILLERS[random.below(FILLERS.length)]);
    const opened = new Date(Date.UTC(2024, random.below(12), 1 + random.below(28), hour)).toISOString().slice(0, 19);
    const note = row % 17 === 16 && !isOutage ? null : [...words, isOutage ? 'outage' : 'query'].join(' ');
    X.push({ id: `t${seed}-${row}`, opened, note, age: row % 11 === 10 ? null : 20 + random.below(50), plan });
    hours.push(10 * isOutage + (plan === 'gold' ? 3 : 0) + hour / 12 + 0.1 * random.normal());
    urgent.push(isOutage === 1);
  }
  return { X, urgent, hours };
}

/** Dates, text and numbers each have their steps, and `plan` passes through. */
export function ticketColumns(scaler = new StandardScaler()) {
  return new ColumnTransformer({
    transformers: [
      { columns: 'note', transformer: new TfidfVectorizer() },
      { columns: 'opened', transformer: makePipeline(new DateFeatures({ parts: ['weekday', 'hour'] }), scaler) },
      { columns: ['age'], transformer: makePipeline(new SimpleImputer(), scaler) },
      { columns: 'id', transformer: 'drop' },
    ],
  });
}
