import { describe, invalidOption, type LanewiseError } from '../core/errors.js';
import { didYouMean } from '../core/spelling.js';

/** Gives a name's place, or -1. It matches in any letter case, if only one does. */
export function nameFinder(names: readonly string[]): (name: string) => number {
  const exact = new Map(names.map((name, j) => [name, j]));
  const folded = new Map<string, number>();
  for (const [j, name] of names.entries()) folded.set(name.toLowerCase(), folded.has(name.toLowerCase()) ? -1 : j);
  return (name) => {
    const wanted = name.trim().normalize();
    return exact.get(wanted) ?? folded.get(wanted.toLowerCase()) ?? -1;
  };
}

export function noSuchColumn(names: readonly string[], owner: string, option: string, name: string): LanewiseError {
  const hint =
    didYouMean(name, names) ||
    ` It has ${names.slice(0, 12).map(describe).join(', ')}${names.length > 12 ? ', …' : '.'}`;
  return invalidOption(`${option} is ${describe(name)}, but ${owner} has no such column.${hint}`);
}
