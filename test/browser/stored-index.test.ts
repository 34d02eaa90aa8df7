// openIndex in a Vite build, under a policy with no blob:. Functions given to `evaluate` run in stored-app/main.js.

import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { ROOT } from '../support/helpers.js';
import { embeddings as makeRows } from './stored-app/embeddings.js';
import { useSite } from './stored-site.js';

const app = useSite('test/browser/stored-app', (root) => {
  cpSync(`${ROOT}/dist`, `${root}/public/plain`, { recursive: true });
  writeFileSync(`${root}/public/plain.html`, '<!doctype html><script type="module" src="plain.js"></script>');
  writeFileSync(
    `${root}/public/plain.js`,
    `import { openIndex } from './plain/vectors/index.js';
    globalThis.opened = openIndex({ name: 'plain', dimensions: 2 });`,
  );
  writeFileSync(`${root}/public/silent.js`, '');
});

const range = (from, length) => Array.from({ length }, (_, i) => from + i);
const run = async (job, argument) => (await app.open()).evaluate(job, argument);

/** A tab in which `index` is open. */
async function tabWith(options, url) {
  const page = await app.open(url);
  await page.evaluate(async (own) => {
    globalThis.index = await openIndex(own);
  }, options);
  return page;
}

/** The ids, in order. It throws unless each has the vector and the metadata that `put` gave it. */
const checkedIds = (page) =>
  page.evaluate(async () => {
    const copy = VectorIndex.load(await index.save());
    for (const id of copy.ids()) {
      const [{ vector, metadata }, given] = [copy.get(id), embeddings(id, 1, copy.options.dimensions)];
      if (vector.some((value, j) => value !== given[j]) || metadata.group !== id % 10) throw new Error(`Row ${id}`);
    }
    return copy.ids();
  });

describe('what is stored', () => {
  it('is 50,000 × 384 vectors, which a restarted browser searches as brute force does', async () => {
    const [rows, cols] = [50_000, 384];
    const options = { name: 'large', dimensions: cols, metric: 'euclidean', backend: 'wasm' };
    const first = await tabWith(options);
    const isBlobRefused = await first.evaluate(async () => {
      for (let from = 0; from < 50_000; from += 5000) await put(index, from, 5000);
      for (let id = 0; id < 20; id++) await put(index, id, 1);
      const worker = new Worker(URL.createObjectURL(new Blob(['postMessage(0)'])));
      return new Promise((resolve) => Object.assign(worker, { onerror: () => resolve(true), onmessage: resolve }));
    });
    expect(isBlobRefused).toBe(true);
    await app.restart();

    const data = makeRows(0, rows, cols);
    const query = makeRows(rows, 1, cols);
    const squares = range(0, rows).map((id) => query.reduce((sum, x, j) => sum + (x - data[id * cols + j]) ** 2, 0));
    const nearest = range(0, rows).sort((a, b) => squares[a] - squares[b]);
    const expected = [nearest.slice(0, 10), nearest.filter((id) => id % 10 === 3).slice(0, 10)];
    const found = (page) =>
      page.evaluate(async () => {
        const searches = [{}, { where: { group: 3 } }].map((own) => index.search(embeddings(50_000, 1, 384), 10, own));
        return [await index.size, (await Promise.all(searches)).map((hits) => hits.map(({ id }) => id))];
      });
    const second = await tabWith(options);
    expect(await found(second)).toEqual([rows, expected]);
    const { records, bytes } = await second.evaluate(() => footprint('large'));
    expect([records, bytes < 1.03 * data.byteLength]).toEqual([31, true]);

    // Removing most rows compacts the rest into a snapshot of two parts.
    await second.evaluate(() => index.remove(range(12_000, 38_000)).then(index.close));
    expect((await second.evaluate(() => footprint('large'))).records).toBe(2);
    expect(await checkedIds(await tabWith(options))).toEqual(range(0, 12_000));
  });

  it.each(['float32', 'int8', 'bits'])(
    'matches an index in memory through writes in two workers: %s',
    async (storage) => {
      const { mismatches, base } = await run(async (own) => {
        const settings = { dimensions: 16, storage: own };
        const open = () => openIndex({ name: `random ${own}`, ...settings });
        const [model, copies, random] = [new VectorIndex(settings), [await open(), await open()], randomStream(7)];
        const below = (limit) => Math.floor(limit * random());
        const someIds = () => [...new Set(range(0, below(6)).map(() => [below(30), `é${below(30)}\ud800`][below(2)]))];
        // Few distinct vectors, so most distances are tied.
        const vector = () => (own === 'bits' ? [below(4), 1] : [0.3 * below(3), ...range(0.1, 15)]);
        const mismatches = [];
        for (let step = 0; step < 200; step++) {
          const which = below(2);
          if (step % 40 === 39) copies[which] = await copies[which].close().then(open);
          const ids = someIds();
          const [method, ...args] = [
            ['upsert', ids, ids.map(vector), below(2) ? ids.map(() => ({ tag: below(3) })) : undefined],
            ['remove', ids],
          ][Number(below(3) === 0)];
          const reads = [
            ['search', vector(), 20, { where: { tag: { ne: 1 } } }],
            ['searchMany', [vector(), vector()], 3, { among: someIds() }],
            ['searchRadius', vector(), 0.5],
            ['get', below(30)],
            ['has', below(30)],
            ['ids'],
            ['save'],
          ];
          const compare = async (copy, [name, ...rest]) => {
            if (JSON.stringify(await copy[name](...rest)) !== JSON.stringify(model[name](...rest)))
              mismatches.push([step, name]);
          };
          await compare(copies[which], [method, ...args]);
          await compare(copies[below(2)], reads[step % reads.length]);
        }
        return { mismatches, base: (await readRecords(`random ${own}`)).head[0][1].base };
      }, storage);
      expect(mismatches).toEqual([]);
      expect(base).toBeGreaterThan(100);
    },
  );

  it('follows the storage type, grows by the change alone, and stays bounded under churn', async () => {
    const page = await tabWith({ name: 'churn', dimensions: 512, storage: 'int8' });
    const [filled, changed, churned, padded, emptied] = await page.evaluate(async () => {
      const bytesAfter = async (write) => {
        await write;
        // Compacting follows the write's answer, and comes before the next.
        await index.size;
        return (await footprint('churn')).bytes;
      };
      const sizes = [await bytesAfter(put(index, 0, 4000)), await bytesAfter(put(index, 7, 1)), 0, 0];
      for (let i = 0; i < 16; i++) sizes[2] = Math.max(sizes[2], await bytesAfter(put(index, 1000 * (i % 4), 1000)));
      for (let i = 0; i < 16; i++) {
        const write = index.upsert([0], embeddings(0, 1, 512), [{ text: 'x'.repeat(500_000) }]);
        sizes[3] = Math.max(sizes[3], await bytesAfter(write));
      }
      return [...sizes, await bytesAfter(index.remove(range(0, 4000)))];
    });
    expect(filled).toBeLessThan(1.1 * 4000 * 512);
    expect(changed - filled).toBeLessThan(1000);
    expect(churned).toBeLessThan(2 * filled);
    expect(padded).toBeLessThan(2 * (filled + 500_000));
    expect(emptied).toBeLessThan(1000);
  });
});

describe('under stress', () => {
  it('loses no resolved write, and keeps no half of one, when a tab is closed or crashes', async () => {
    const options = { name: 'closed', dimensions: 256 };
    for (const [round, writes] of [3, 8, 34, 5].entries()) {
      const page = await tabWith(options);
      const start = await page.evaluate(() => index.size);
      let resolved = 0;
      const enough = new Promise((resolve) =>
        page.on('console', (message) => {
          resolved = Number(message.text().match(/^stored (\d+)/)?.[1] ?? resolved);
          if (resolved >= start + 10 * writes) resolve();
        }),
      );
      await page.evaluate((from) => {
        // Four writes are always under way.
        let next = from;
        const write = () => {
          const end = next + 10;
          put(index, next, 10).then(() => write(console.log(`stored ${end}`)));
          next = end;
        };
        for (let i = 0; i < 4; i++) write();
      }, start);
      await enough;
      if (round % 2) {
        const crashed = page.waitForEvent('crash');
        (await app.browser.newCDPSession(page)).send('Page.crash').catch(() => {});
        await crashed;
      }
      await page.close();
      const reader = await tabWith(options);
      const ids = await checkedIds(reader);
      await reader.close();
      expect(ids.length).toBeGreaterThanOrEqual(resolved);
      expect(ids).toEqual(range(0, 10 * Math.ceil(ids.length / 10)));
    }
  });

  it('stays whole when two tabs create it and write at once', async () => {
    const options = { name: 'shared', dimensions: 32 };
    const tabs = await Promise.all([tabWith(options), tabWith(options)]);
    const write = async (tab) => {
      for (let i = 0; i < 60; i++)
        await Promise.all([put(index, 1000 * tab + 5 * i, 5), index.remove(1000 * tab + 5 * i)]);
    };
    await Promise.all(tabs.map((page, tab) => page.evaluate(write, tab)));
    const [first, second, fresh] = await Promise.all([...tabs, await tabWith(options)].map(checkedIds));
    expect([second, fresh]).toEqual([first, first]);
    expect(first.toSorted((a, b) => a - b)).toEqual([...range(0, 300), ...range(1000, 300)].filter((id) => id % 5));
    const turns = first.filter((id, i) => id < 1000 !== first[i - 1] < 1000).length;
    expect(turns).toBeGreaterThan(3);
    // Each row is removed by just one of the tabs.
    const removed = await Promise.all(tabs.map((page) => page.evaluate(() => index.remove(range(0, 2000)))));
    expect(removed.toSorted()).toEqual([0, 480]);
  });

  it('rejects a write past the quota, changes nothing, and goes on without room to compact', async () => {
    const url = await app.site.preview();
    const options = { name: 'quota', dimensions: 256 };
    const session = await app.browser.newCDPSession(await app.open(url));
    await session.send('Storage.overrideQuotaForOrigin', { origin: new URL(url).origin, quotaSize: 3_500_000 });
    const page = await tabWith(options, url);
    const outcome = await page.evaluate(async () => {
      await put(index, 0, 2000);
      // It would replace a thousand rows, and add more.
      const refused = errorOf(index.upsert(range(1000, 4000), embeddings(9000, 4000, 256)));
      return Promise.all([refused, index.size]);
    });
    expect(outcome).toEqual([expect.stringMatching(/^LIMIT_EXCEEDED: .*quota.*"quota" was not changed/), 2000]);
    expect(await checkedIds(page)).toEqual(range(0, 2000));
    expect(await checkedIds(await tabWith(options, url))).toEqual(range(0, 2000));

    const { records } = await page.evaluate(async () => {
      for (let id = 2000; id < 2080; id++) await put(index, id, 1);
      return footprint('quota');
    });
    expect(records).toBe(82);
    expect(await checkedIds(await tabWith(options, url))).toEqual(range(0, 2080));
  });
});

describe('a call', () => {
  it('takes effect in order, with its arguments as they were, and leaves them attached', async () => {
    const page = await tabWith({ name: 'order', dimensions: 2, metric: 'euclidean' });
    const outcome = await page.evaluate(async () => {
      const [ids, whole, metadata] = [['a'], Float32Array.of(1, 2), [{ n: 1 }]];
      const larger = Float32Array.of(0, 0, 4, 6, 0, 0);
      const calls = [
        index.upsert(ids, whole, metadata),
        index.upsert(new Set(['b']).values(), larger.subarray(2, 4), new Proxy([new Proxy({ n: 2 }, {})], {})),
        index.search(whole, 5, { among: new Map([['b', 0]]).keys() }),
        index.get('a').then(({ vector, metadata }) => [...vector, metadata]),
        index.remove(ids),
        index.size,
        index.close(),
        errorOf(index.ids()),
        index.close(),
      ];
      [ids[0], whole[0], larger[2], metadata[0].n] = ['z', 9, 9, 9];
      return [(await Promise.all(calls)).filter(Boolean), whole.length, larger.length];
    });
    const hit = { id: 'b', distance: 5, metadata: { n: 2 } };
    expect(outcome).toEqual([[[hit], [1, 2, { n: 1 }], 1, 1, 'WORKER_FAILED: The index has been closed.'], 2, 6]);
  });

  it('with bad input is refused as VectorIndex refuses it, and changes nothing', async () => {
    const page = await tabWith({ name: 'bad', dimensions: 2 });
    const { pairs, uncopied, isUnchanged } = await page.evaluate(async () => {
      const model = new VectorIndex({ dimensions: 2 });
      await put(index, 0, 3);
      const before = JSON.stringify([await index.save(), await readRecords('bad')]);
      const cycle = {};
      cycle.self = cycle;
      const calls = [
        ['upsert', [0, 9], [1, 2, 3]],
        ['upsert', [0, 9], [1, 2, 3, Number.NaN]],
        ['upsert', [9, 9], [1, 2, 3, 4]],
        ['upsert', 'a', [1, 2]],
        ['upsert', [0], new DataView(new ArrayBuffer(16), 8)],
        ['upsert', [0], [1, 2], [{ at: new Date() }]],
        ['upsert', [0], [1, 2], [cycle]],
        ['remove', [0, null]],
        ['get', undefined],
        ['search', [1, 2], 0],
        ['search', [1, 2], 1, { recal: 1 }],
        ['search', [1, 2], 1, { where: { group: undefined } }],
        ['search', [1, 2], 1, { where: Object.create({ group: 1 }) }],
        ['searchRadius', [1], 1],
      ];
      const pairs = [];
      for (const [name, ...args] of calls) {
        pairs.push([await errorOf(index[name](...args)), await errorOf((async () => model[name](...args))())]);
      }
      return {
        pairs,
        uncopied: [
          await errorOf(index.upsert([0], [1, 2], [{ f() {} }])),
          await errorOf(index.remove(0, { all: true })),
        ],
        isUnchanged: before === JSON.stringify([await index.save(), await readRecords('bad')]),
      };
    });
    for (const [got, expected] of pairs) expect([got, got.slice(0, 8)]).toEqual([expected, 'INVALID_']);
    expect(uncopied.join('\n')).toMatch(
      /^INVALID_DATA: upsert takes only data.*\nINVALID_OPTION: remove has no option "all"/s,
    );
    expect(isUnchanged).toBe(true);
  });

  it('refuses an unknown option in every method', async () => {
    const page = await tabWith({ name: 'unknown', dimensions: 2 });
    const errors = await page.evaluate(() => {
      const query = [1, 2];
      const given = { upsert: [[0], query, [{}]], remove: [0], has: [0], get: [0], ids: [], save: [], close: [] };
      const methods = Object.keys(index).filter((name) => typeof index[name] === 'function');
      return Promise.all(methods.map((name) => errorOf(index[name](...(given[name] ?? [query, 1]), { bogus: 1 }))));
    });
    expect(errors).toEqual(Array(10).fill(expect.stringMatching(/^INVALID_OPTION: .*no option "bogus"/)));
  });
});

describe('opening', () => {
  it('refuses other options than the stored ones, until the index is deleted', async () => {
    const holder = await tabWith({ name: 'options', dimensions: 2 });
    await holder.evaluate(() => put(index, 0, 3));
    const outcome = await run(async () => {
      const others = [{ dimensions: 3 }, { metric: 'dot' }, { storage: 'int8' }, { backend: 'ts' }];
      const errors = await Promise.all(
        others.map((own) => errorOf(openIndex({ name: 'options', dimensions: 2, ...own }))),
      );
      await Promise.all([deleteIndex('options'), deleteIndex('never made')]);
      return [...errors, await (await openIndex({ name: 'options', dimensions: 3 })).size];
    });
    const refusal = expect.stringMatching(
      /^INVALID_OPTION: .*stored with { dimensions: 2, metric: 'cosine', storage: 'float32' }; got/,
    );
    expect(outcome).toEqual([refusal, refusal, refusal, 'no error', 0]);
    expect(await holder.evaluate(() => errorOf(put(index, 0, 1)))).toMatch(/^WORKER_FAILED: .*deleted/);
  });

  it("tells an open index that the site's data was cleared", async () => {
    const url = await app.site.preview();
    const page = await tabWith({ name: 'cleared', dimensions: 2 }, url);
    const session = await app.browser.newCDPSession(page);
    await session.send('Storage.clearDataForOrigin', { origin: new URL(url).origin, storageTypes: 'indexeddb' });
    await expect
      .poll(() => page.evaluate(() => errorOf(index.size)), { timeout: 30_000 })
      .toMatch(/^WORKER_FAILED: .*cleared/);
  });

  it('works from a plain module script, and from workerUrl', async () => {
    const plain = await app.open(`${app.url}plain.html`);
    await plain.evaluate(async () => (await opened).upsert(['a'], [1, 2]));
    const page = await tabWith({ name: 'plain', dimensions: 2, workerUrl: '/plain/vectors/worker.js' });
    expect(await page.evaluate(() => index.ids())).toEqual(['a']);
  });

  it('says why a worker does not start', async () => {
    const attempt = (workerUrl) => errorOf(openIndex({ name: 'none', dimensions: 2, workerUrl }));
    const page = await app.open();
    expect(await page.evaluate(attempt, '/absent.js')).toMatch(
      /^WORKER_FAILED: .*did not load. workerUrl is \/absent.js/,
    );
    expect(await page.evaluate(attempt, '/plain/parallel/worker.js')).toMatch(/^WORKER_FAILED: .*runs another script/);
    const forbidding = await app.open(await app.site.preview("script-src 'self'; worker-src 'none'"));
    expect(await forbidding.evaluate(attempt)).toMatch(/^WORKER_FAILED: .*worker-src/);
    await page.evaluate(() => {
      const wait = setTimeout;
      globalThis.setTimeout = (callback, ms, ...rest) => wait(callback, ms / 100, ...rest);
    });
    expect(await page.evaluate(attempt, '/silent.js')).toMatch(/^WORKER_FAILED: .*no answer in 30 s/);
  });

  it('warns the page, and still searches, if the policy forbids WebAssembly', async () => {
    const page = await tabWith({ name: 'ts', dimensions: 32 }, await app.site.preview("script-src 'self'"));
    const warning = page.waitForEvent('console', (message) => message.type() === 'warning');
    const [{ id }] = await page.evaluate(() => put(index, 0, 3000).then(() => index.search(embeddings(5, 1, 32), 1)));
    expect([id, (await warning).text()]).toEqual([5, expect.stringMatching(/TypeScript backend/)]);
  });
});

// These files are never rewritten. For a new version, run the tests once with LANEWISE_ADD_FIXTURES=1.
describe('the stored format', () => {
  const FOLDER = `${ROOT}/test/saved/stored-v1`;
  const VECTORS = {
    float32: [
      [0.5, -2],
      [3, 4],
      [1, 0],
    ],
    int8: [
      [63.5, -0.5],
      [3, 4],
      [1, 0],
    ],
    bits: [
      [255, 1],
      [3, 4],
      [1, 0],
    ],
  };
  const optionsOf = (storage, name = `fixture ${storage}`) => ({
    name,
    storage,
    dimensions: storage === 'bits' ? 16 : 2,
  });
  const fixture = (storage) =>
    JSON.parse(readFileSync(`${FOLDER}/${storage}.json`, 'utf8'), (_, value) =>
      value?.base64 ? new Uint8Array(Buffer.from(value.base64, 'base64')) : value,
    );

  async function addFixture(storage) {
    const page = await tabWith(optionsOf(storage, `new ${storage}`));
    const stores = await page.evaluate(async ([odd, middle, axis]) => {
      await index.upsert(
        ['z', 7, 'gone', 'ü'],
        [axis, axis, axis, odd],
        [{}, { old: true }, {}, { year: 2020, lang: 'de' }],
      );
      while ((await readRecords(index.name)).head[0][1].base === 0) await index.upsert(['z'], [axis]);
      await index.remove('gone');
      await index.upsert(['a', 7], [axis, middle], [{ note: null }, { isNew: true }]);
      return readRecords(index.name);
    }, VECTORS[storage]);
    const encode = (_, value) =>
      value instanceof Uint8Array ? { base64: Buffer.from(value).toString('base64') } : value;
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(`${FOLDER}/${storage}.json`, `${JSON.stringify(stores, encode)}\n`);
  }

  it.each(Object.keys(VECTORS))('of version 1 opens, and takes writes: %s', async (storage) => {
    if (process.env.LANEWISE_ADD_FIXTURES && !existsSync(`${FOLDER}/${storage}.json`)) await addFixture(storage);
    await run(([name, stores]) => writeRecords(name, stores), [optionsOf(storage).name, fixture(storage)]);
    const [odd, middle, axis] = VECTORS[storage];
    const page = await tabWith(optionsOf(storage));
    const [rows, ties] = await page.evaluate(async (query) => {
      const rowOf = (id) => index.get(id).then(({ vector, metadata }) => [id, [...vector], metadata]);
      const rows = await Promise.all((await index.ids()).map(rowOf));
      await index.upsert([0], [query]);
      return [rows, (await index.search(query, 3)).map(({ id }) => id)];
    }, axis);
    expect(rows).toEqual([
      ['z', axis, {}],
      [7, middle, { isNew: true }],
      ['ü', odd, { year: 2020, lang: 'de' }],
      ['a', axis, { note: null }],
    ]);
    expect(ties).toEqual(['z', 'a', 0]);
  });

  const flip = (bytes) => bytes.fill(bytes[130] ^ 1, 130, 131);
  it.each([
    ['a later version', () => {}, /later release/, 2],
    ['no log', (stores) => delete stores.log, /stores of an index/],
    ['no head', ({ head }) => head.pop(), /head is not an object/],
    ['a head out of order', ({ head }) => Object.assign(head[0][1], { last: 0 }), /head.last/],
    ['no snapshot', ({ snapshot }) => snapshot.pop(), /snapshot at byte 0/],
    ['an altered snapshot', ({ snapshot }) => flip(snapshot[0][1]), /checksum/],
    ['a gap in the log', ({ log }) => log.splice(-2, 1), /log lacks/],
    ['an altered change', ({ log }) => flip(log.at(-1)[1]), /checksum/],
    ['a removal of no id', ({ log }) => log.at(-2)[1].push({}), /An id must be/],
    ["another index's change", ({ log }) => log.at(-1).splice(1, 1, fixture('int8').log.at(-1)[1]), /another index/],
  ])('with %s is refused, and left as it is', async (name, damage, problem, version = 1) => {
    const stores = fixture('float32');
    damage(stores);
    const [error, after] = await run(
      async ([options, own, ownVersion]) => {
        await writeRecords(options.name, own, ownVersion);
        return [await errorOf(openIndex(options)), await readRecords(options.name)];
      },
      [optionsOf('float32', name), stores, version],
    );
    expect(error).toMatch(`INVALID_MODEL: Cannot read the stored index "${name}": `);
    expect(error).toMatch(problem);
    expect(after).toEqual(stores);
  });
});
