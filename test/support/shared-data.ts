import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { describe } from 'vitest';

const FOLDER = process.env.LANEWISE_DATA;

/** A suite on the public data sets. Without LANEWISE_DATA it is reported as skipped. */
export function describeWithData(name, suite) {
  describe.skipIf(!FOLDER)(FOLDER ? name : `${name} (set LANEWISE_DATA to run)`, suite);
}

export function readText(file) {
  return readFileSync(`${FOLDER}/${file}`, 'utf8');
}

/** `typed` turns off the parsing of numbers in a column: `{ Ticket: false }`. */
export function readRecords(file, typed = {}) {
  const text = readText(file);
  return Papa.parse(text, { header: true, dynamicTyping: (name) => typed[name] ?? true, skipEmptyLines: true }).data;
}

export function splitTarget(records, target) {
  return { X: records.map(({ [target]: _, ...rest }) => rest), y: records.map((record) => record[target]) };
}

export function pick(records, names) {
  return records.map((record) => Object.fromEntries(names.map((name) => [name, record[name]])));
}

/** Spam, with the split of The Elements of Statistical Learning. */
export function readSpam() {
  const { X: records, y: isTest } = splitTarget(readRecords('spam.csv'), 'test');
  const [train, test] = [0, 1].map((flag) =>
    splitTarget(
      records.filter((_, i) => isTest[i] === flag),
      'spam',
    ),
  );
  return { train, test };
}
