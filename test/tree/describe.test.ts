import { expect, it } from 'vitest';
import { DecisionTreeClassifier } from '../../src/index.js';
import { expectError } from '../support/helpers.js';

const X = [
  { colour: 'red', grams: 150 },
  { colour: 'green', grams: 170 },
  { colour: 'red', grams: 8 },
  { colour: 'black', grams: 7 },
  { colour: 'green', grams: 6 },
  { colour: 'red', grams: 160 },
];
const tree = new DecisionTreeClassifier().fit(X, ['apple', 'apple', 'cherry', 'cherry', 'grape', 'apple']);

it('prints as indented rules, down to a depth', () => {
  expect(tree.toText().split('\n')).toEqual([
    'grams <= 79',
    '    colour = green: grape (1)',
    '    colour in {black, red}: cherry (2)',
    'grams > 79: apple (3)',
  ]);
  expect(tree.toText({ maxDepth: 1 })).toBe('grams <= 79: cherry (3, 66%) …\ngrams > 79: apple (3)');
  expectError(() => tree.toText({ maxDepth: -1 }), 'INVALID_OPTION', /maxDepth/);
});

it('prints as DOT', () => {
  expect(tree.toDot({ maxDepth: 1 }).split('\n')).toEqual([
    'digraph tree {',
    '  node [shape=box];',
    '  0 [label="grams"];',
    '  1 [label="cherry (3, 66%) …", style=rounded];',
    '  0 -> 1 [label="<= 79"];',
    '  2 [label="apple (3)", style=rounded];',
    '  0 -> 2 [label="> 79"];',
    '}',
    '',
  ]);
});

it("keeps users' text as text", () => {
  const name = 'a"]; evil [label="\\N&lt;\n';
  const odd = new DecisionTreeClassifier().fit([{ [name]: name }, { [name]: 'plain' }], [name, 'end\\']);
  expect(odd.toText().split('\n')).toHaveLength(2);
  const withoutStrings = odd.toDot().replace(/"([^"\\\n]|\\["\\])*"/g, '""');
  expect(withoutStrings).not.toMatch(/evil|\\/);
  expect(withoutStrings.split('\n')).toHaveLength(9);
  expect(odd.toDot()).toContain('&amp;lt;');
});

it('explains a row by the rules that it passed', () => {
  expect(tree.explain({ colour: 'red', grams: 9 })).toEqual({
    steps: [
      { feature: 'grams', value: 9, rule: 'grams <= 79' },
      { feature: 'colour', value: 'red', rule: 'colour in {black, red}' },
    ],
    prediction: 'cherry',
    samples: 2,
  });
  expect(tree.explain(['blue', null]).steps).toEqual([
    { feature: 'grams', value: null, rule: 'grams is missing' },
    { feature: 'colour', value: 'blue', rule: 'colour = blue, unseen here and treated as missing' },
  ]);
});

it('shows as many digits as make a rule true of its value', () => {
  const close = new DecisionTreeClassifier().fit([[1.000000011], [1.000000031]], [0, 1]);
  expect(close.explain([1.000000011]).steps[0].rule).toBe('x0 <= 1.00000002');
  expect(new DecisionTreeClassifier().fit([[1.8e9], [1.8e9 + 1]], [0, 1]).toText()).toContain('<= 1800000000.5');
});
