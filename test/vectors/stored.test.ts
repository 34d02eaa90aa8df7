// What openIndex does before it starts a worker. test/browser/stored-index.test.ts has the rest.

import { expect, it } from 'vitest';
import { deleteIndex, openIndex } from '../../src/vectors/stored/index.js';

it('says that Node has no IndexedDB, and what to use instead', async () => {
  const refusal = { code: 'BACKEND_UNAVAILABLE', message: expect.stringMatching(/IndexedDB.*use VectorIndex/) };
  await expect(openIndex({ name: 'a', dimensions: 2 })).rejects.toMatchObject(refusal);
  await expect(deleteIndex('a')).rejects.toMatchObject(refusal);
});

it.each([
  [() => openIndex(), /name must be a string/],
  [() => openIndex('a'), /options must be an object/],
  [() => openIndex({ name: '', dimensions: 2 }), /name must be a string that is not empty/],
  [() => openIndex({ name: 'a' }), /dimensions must be/],
  [() => openIndex({ name: 'a', dimensions: 2, metric: 'l2' }), /metric must be/],
  [() => openIndex({ name: 'a', dimensions: 2, workerURL: 'a.js' }), /no option "workerURL".*workerUrl/],
  [() => openIndex({ name: 'a', dimensions: 2, workerUrl: {} }), /workerUrl must be/],
  [() => deleteIndex({ name: 'a' }), /name must be/],
  [() => deleteIndex('a', { force: true }), /no option "force"/],
])('refuses bad options (%#)', async (call, message) => {
  await expect(call()).rejects.toMatchObject({ code: 'INVALID_OPTION', message: expect.stringMatching(message) });
});
