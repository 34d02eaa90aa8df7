// An index over IndexedDB. The database is the truth: every call first catches up with it, in the call's own
// transaction. The browser runs one writing transaction at a time, so tabs need no other lock.

import { describe, invalidModel, invalidOption, LanewiseError } from '../../core/errors.js';
import { isIterable } from '../../core/options.js';
import { readIds } from '../ids.js';
import type { IndexSettings } from '../options.js';
import { VectorIndex } from '../vector-index.js';
import {
  appendChange,
  type Change,
  type Database,
  type Head,
  openDatabase,
  type Reading,
  readChanges,
  readHead,
  readSnapshot,
  transact,
  writeSnapshot,
} from './records.js';
import { Replica, shapeOf } from './replica.js';

/** Takes one call at a time. */
export class DurableIndex {
  readonly name: string;
  private readonly settings: IndexSettings;
  private database: Database | undefined;
  private replica: Replica | undefined;

  constructor(name: string, settings: IndexSettings) {
    this.name = name;
    this.settings = settings;
  }

  async open(): Promise<void> {
    const empty = new VectorIndex(this.settings).save();
    this.database = await openDatabase(this.name, empty, () => this.close()).catch((thrown) => this.refuse(thrown));
    await this.read();
  }

  close(): void {
    this.database?.close();
    this.database = undefined;
    this.replica = undefined;
  }

  /** The index, with every write that any tab has committed. */
  async read(): Promise<VectorIndex> {
    const [replica] = await transact(this.connection(), 'readonly', (transaction) => this.catchUp(transaction));
    return replica.index;
  }

  async upsert(...args: Parameters<VectorIndex['upsert']>): Promise<void> {
    // An index of these rows alone checks them, and saves them in the storage's own type.
    const batch = new VectorIndex(this.settings);
    batch.upsert(...args);
    const change = batch.size > 0 ? batch.save() : undefined;
    await this.write(() => change);
  }

  async remove(given: unknown): Promise<number> {
    let ids = readIds(isIterable(given) ? given : [given]);
    await this.write((index) => {
      ids = Array.from(new Set(ids.filter((id) => index.has(id))));
      return ids.length > 0 ? ids : undefined;
    });
    return ids.length;
  }

  /** Rewrites the database if that is due. It needs room for a second copy; without that, the log goes on serving. */
  async compact(): Promise<void> {
    if (!this.replica?.isDueForCompacting) return;
    try {
      await transact(this.connection(), 'readwrite', async (transaction) => {
        const [replica] = await this.catchUp(transaction);
        if (replica.isDueForCompacting) await writeSnapshot(transaction, replica.last, replica.index.save());
      });
    } catch {
      this.replica?.postponeCompacting();
    }
  }

  private connection(): Database {
    if (this.database) return this.database;
    throw new LanewiseError(
      'WORKER_FAILED',
      `The index ${describe(this.name)} has been closed, because it was deleted, cleared or upgraded. Open it again.`,
    );
  }

  /** A change is applied before it is stored, so the log never holds one that the index would refuse. */
  private async write(changeFor: (index: VectorIndex) => Change | undefined): Promise<void> {
    let isApplied = false;
    try {
      await transact(this.connection(), 'readwrite', async (transaction) => {
        const [replica, head] = await this.catchUp(transaction);
        const change = changeFor(replica.index);
        if (!change) return;
        replica.apply(change);
        isApplied = true;
        await appendChange(transaction, head, change);
      });
    } catch (thrown) {
      // The copy may be ahead of the database, so the next call reads it again.
      if (isApplied || !(thrown instanceof LanewiseError)) this.replica = undefined;
      throw thrown;
    }
  }

  private async catchUp(transaction: Reading): Promise<[Replica, Head]> {
    let { replica } = this;
    // A copy that fails part of the way is not kept.
    this.replica = undefined;
    try {
      const head = await readHead(transaction);
      if (!replica || replica.last < head.base || replica.last > head.last) {
        // The old copy can be collected before the new one is read.
        replica = undefined;
        replica = new Replica(await readSnapshot(transaction, head), head, this.settings.backend);
        this.checkOptions(replica.index.options);
      }
      replica.noteSnapshot(head);
      while (replica.last < head.last) {
        for (const change of await readChanges(transaction, replica.last, head)) replica.apply(change);
      }
      this.replica = replica;
      return [replica, head];
    } catch (thrown) {
      return this.refuse(thrown);
    }
  }

  private checkOptions(stored: IndexSettings): void {
    if (shapeOf(stored) === shapeOf(this.settings)) return;
    throw invalidOption(
      `openIndex: ${describe(this.name)} is stored with ${shapeOf(stored)}; got ${shapeOf(this.settings)}. Use another name, or call deleteIndex first.`,
    );
  }

  /** Says of a fault in what is stored that it is this index's. */
  private refuse(thrown: unknown): never {
    if (!(thrown instanceof LanewiseError) || thrown.code === 'INVALID_OPTION') throw thrown;
    const problem = thrown.message.replace(invalidModel('').message, '');
    throw new LanewiseError('INVALID_MODEL', `Cannot read the stored index ${describe(this.name)}: ${problem}`);
  }
}
