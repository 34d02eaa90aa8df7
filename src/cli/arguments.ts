import { parseArgs } from 'node:util';
import { messageOf } from '../core/errors.js';
import { didYouMean } from '../core/spelling.js';
import type { CsvOptions } from '../csv/options.js';

/** A mistake in the command line, as against one in a file. */
export class UsageError extends Error {}

export const HELP = `Usage: lanewise COMMAND FILE.csv [options]

Commands
  compare FILE --target Y             Cross-validate every model that suits the target
  train FILE --target Y --out MODEL   Fit one model on all rows, and save it
  predict FILE --model MODEL          Write the rows as CSV, with a prediction for each
  summary FILE --target Y             Print a regression table, with its diagnostics

Reading FILE (- is standard input)
  --target Y          The column to predict. With predict, the predictions are scored against it.
  --drop A,B          Columns to leave out
  --keep A,B          Columns to use even if they look like ids or free text
  --categorical A,B   Columns to take as categories, exactly as written
  --delimiter D       , ; | or tab (default: found from the file)
  --decimal M         . or , (default: found from the file)
  --task T            classification or regression (default: found from the target)

compare and train
  --folds N           The number of shuffled folds (compare; default 5)
  --seed N            The seed of every random choice (default 0)
  --model NAME        A name that compare prints (train; default forest)
  --options JSON      The model's options, such as '{"maxDepth":3}' (train)

predict
  --proba             Add each class's probability
  --out FILE          Write here, and not to standard output

  --json              Print JSON
  -h, --help          Print this
  --version           Print the version

The exit code is 0 on success, 1 for a fault in reading or writing a file, and 2 for a fault in the command line.`;

const TEXT = { type: 'string' } as const;
const LIST = { type: 'string', multiple: true } as const;
const SWITCH = { type: 'boolean' } as const;
const FLAGS = {
  target: TEXT,
  drop: LIST,
  keep: LIST,
  categorical: LIST,
  delimiter: TEXT,
  decimal: TEXT,
  task: TEXT,
  folds: TEXT,
  seed: TEXT,
  model: TEXT,
  options: TEXT,
  proba: SWITCH,
  out: TEXT,
  json: SWITCH,
  help: { type: 'boolean', short: 'h' },
  version: SWITCH,
} as const;

type Flag = keyof typeof FLAGS;

const READING: readonly Flag[] = ['target', 'delimiter', 'decimal', 'json'];
const LEARNING: readonly Flag[] = [...READING, 'drop', 'keep', 'categorical', 'task'];
const COMMANDS = {
  compare: { needs: ['target'], takes: [...LEARNING, 'folds', 'seed'] },
  train: { needs: ['target', 'out'], takes: [...LEARNING, 'seed', 'model', 'options', 'out'] },
  predict: { needs: ['model'], takes: [...READING, 'model', 'proba', 'out'] },
  summary: { needs: ['target'], takes: LEARNING },
} satisfies Record<string, { needs: readonly Flag[]; takes: readonly Flag[] }>;

export interface Request {
  readonly command: keyof typeof COMMANDS;
  readonly file: string;
  readonly csv: CsvOptions;
  readonly keep: readonly string[];
  readonly task: 'classification' | 'regression' | undefined;
  readonly folds: number;
  readonly seed: number;
  readonly model: string | undefined;
  readonly options: object;
  readonly out: string | undefined;
  readonly proba: boolean;
  readonly json: boolean;
}

export function choice<Value extends string>(
  flag: string,
  given: string | undefined,
  values: readonly Value[],
): Value | undefined {
  if (given === undefined || values.includes(given as Value)) return given as Value | undefined;
  throw new UsageError(
    `--${flag} must be one of ${values.map((value) => JSON.stringify(value)).join(', ')}; got ${JSON.stringify(given)}.`,
  );
}

function wholeNumber(flag: string, given: string, least: number): number {
  if (/^\d{1,15}$/.test(given) && Number(given) >= least) return Number(given);
  throw new UsageError(`--${flag} must be a whole number of at least ${least}; got ${JSON.stringify(given)}.`);
}

/** Runs `work`, whose faults are those of the command line. */
export function asUsage<Result>(work: () => Result, prefix = ''): Result {
  try {
    return work();
  } catch (error) {
    throw new UsageError(prefix + messageOf(error));
  }
}

function checkFlagsKnown(args: string[]): void {
  for (const token of parseArgs({ args, options: FLAGS, strict: false, tokens: true }).tokens) {
    if (token.kind !== 'option' || Object.hasOwn(FLAGS, token.name)) continue;
    // With one dash, -target would be reported as -t.
    const typed = args[token.index].split('=')[0];
    const flags = Object.keys(FLAGS).map((flag) => `--${flag}`);
    throw new UsageError(`There is no option ${typed}.${didYouMean(typed, flags)}`);
  }
}

export function parseRequest(args: string[]): Request | 'help' | 'version' {
  checkFlagsKnown(args);
  const { values, positionals } = asUsage(() => parseArgs({ args, options: FLAGS, allowPositionals: true }));
  const [name, file, extra] = positionals;
  if (values.help || name === 'help') return 'help';
  if (values.version) return 'version';
  if (!Object.hasOwn(COMMANDS, name)) {
    const hint = didYouMean(name ?? '', Object.keys(COMMANDS));
    throw new UsageError(`The command must be compare, train, predict or summary.${hint}`);
  }
  const command = name as Request['command'];
  const { needs, takes }: { needs: readonly Flag[]; takes: readonly Flag[] } = COMMANDS[command];
  if (file === undefined || extra !== undefined) throw new UsageError(`${command} takes one CSV file.`);
  for (const flag of needs) if (values[flag] === undefined) throw new UsageError(`${command} needs --${flag}.`);
  for (const flag of Object.keys(values))
    if (!takes.includes(flag as Flag)) throw new UsageError(`${command} takes no --${flag}.`);

  // A name that holds a comma is written with a backslash before that.
  const names = (lists: string[] = []): string[] =>
    lists.flatMap((list) => list.split(/(?<!\\),/)).map((item) => item.replaceAll('\\,', ','));
  const delimiter = choice('delimiter', values.delimiter?.replace(/^\\t$|^\t$/, 'tab'), [',', ';', '|', 'tab']);
  return {
    command,
    file,
    csv: {
      target: values.target,
      drop: names(values.drop),
      categorical: names(values.categorical),
      delimiter: delimiter === 'tab' ? '\t' : delimiter,
      decimal: choice('decimal', values.decimal, ['.', ',']),
    },
    keep: names(values.keep),
    task: choice('task', values.task, ['classification', 'regression']),
    folds: wholeNumber('folds', values.folds ?? '5', 2),
    seed: wholeNumber('seed', values.seed ?? '0', 0),
    model: values.model,
    options: asUsage(() => JSON.parse(values.options ?? '{}'), '--options must be JSON: '),
    out: values.out,
    proba: values.proba ?? false,
    json: values.json ?? false,
  };
}
