// Reads `where`. Metadata values have one order (null, booleans, numbers, strings), in which each test is a range or a few.

import { describe, invalidOption } from '../core/errors.js';
import { isList, isPlainRecord } from '../core/options.js';
import { didYouMean } from '../core/spelling.js';
import { type Attributes, isMetadataValue, METADATA_VALUE, valueAt } from './metadata.js';
import type { MetadataValue } from './types.js';

export interface Bound {
  readonly value: number | string;
  readonly isLower: boolean;
  readonly isInclusive: boolean;
}

/** What one key's value must be. */
export interface Condition {
  readonly key: string;
  readonly oneOf: ReadonlySet<MetadataValue> | undefined;
  readonly not: MetadataValue | undefined;
  readonly bounds: readonly Bound[];
}

const OPERATORS = ['in', 'ne', 'gt', 'gte', 'lt', 'lte'];

export function typeOrder(value: MetadataValue): number {
  return typeof value === 'string' ? 3 : typeof value === 'number' ? 2 : value === null ? 0 : 1;
}

export function compareValues(a: MetadataValue, b: MetadataValue): number {
  return typeOrder(a) - typeOrder(b) || (a === b ? 0 : (a as number) < (b as number) ? -1 : 1);
}

export function accepts({ oneOf, not, bounds }: Condition, value: MetadataValue): boolean {
  if (value === not || (oneOf && !oneOf.has(value))) return false;
  for (const { value: limit, isLower, isInclusive } of bounds) {
    if (typeof value !== typeof limit) return false;
    if (value === limit ? !isInclusive : (value as typeof limit) > limit !== isLower) return false;
  }
  return true;
}

export function passes(condition: Condition, attributes: Attributes): boolean {
  return accepts(condition, valueAt(attributes, condition.key));
}

function readCondition(owner: string, key: string, given: unknown): Condition {
  if (isMetadataValue(given)) return { key, oneOf: new Set([given]), not: undefined, bounds: [] };
  const refuse = (part: string, expected: string, got: unknown): never => {
    throw invalidOption(`${owner}: in where, ${part}${describe(key)} must be ${expected}; got ${describe(got)}.`);
  };
  const tests = isPlainRecord(given) ? Object.entries(given) : [];
  if (tests.length === 0) refuse('', `${METADATA_VALUE}, or an object with some of ${OPERATORS.join(', ')}`, given);
  let oneOf: Set<MetadataValue> | undefined;
  let not: MetadataValue | undefined;
  const bounds: Bound[] = [];
  for (const [name, value] of tests) {
    if (!OPERATORS.includes(name)) {
      const hint = ` The operators are ${OPERATORS.join(', ')}.${didYouMean(name, OPERATORS)}`;
      throw invalidOption(`${owner}: in where, ${describe(key)} has the unknown operator ${describe(name)}.${hint}`);
    }
    if (name === 'in') {
      const items = isList(value) ? Array.from(value) : refuse('in of ', 'an array', value);
      oneOf = new Set(
        items.map((item) => (isMetadataValue(item) ? item : refuse('each item for ', METADATA_VALUE, item))),
      );
    } else if (name === 'ne') {
      not = isMetadataValue(value) ? value : refuse('ne of ', METADATA_VALUE, value);
    } else {
      const isOrdered = typeof value === 'string' || (typeof value === 'number' && !Number.isNaN(value));
      if (!isOrdered) refuse(`${name} of `, 'a number or a string', value);
      bounds.push({ value: value as Bound['value'], isLower: name[0] === 'g', isInclusive: name.length === 3 });
    }
  }
  return { key, oneOf, not, bounds };
}

/** Anything that it does not understand is an error, because a filter that is ignored would pass every row. */
export function readWhere(owner: string, where: unknown): Condition[] {
  if (where === undefined) return [];
  const keys = isPlainRecord(where) && Object.keys(where);
  if (!keys || keys.length < Reflect.ownKeys(where).length) {
    throw invalidOption(`${owner}: where must be a plain object with string keys; got ${describe(where)}.`);
  }
  return keys.map((key) => readCondition(owner, key, where[key]));
}
