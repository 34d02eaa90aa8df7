// Carries tasks to workers, one at a time each, with the parcels that a worker does not yet hold.

import { configuredModule } from '../backend/select.js';
import { LanewiseError, messageOf } from '../core/errors.js';
import type { Progress } from '../core/types.js';
import { warn } from '../core/warnings.js';
import type { Reply } from './messages.js';
import type { Parcel } from './parcels.js';
import { buffersIn } from './plain.js';
import type { Task } from './tasks.js';
import { startingHint, startThread, type Thread } from './threads.js';

/** A task on its way. Its arrays go with it. */
export interface Ticket {
  readonly task: Task;
  /** Each with the number of its changes that the task should see. */
  readonly parcels: readonly (readonly [Parcel, number])[];
  /** Its job's, which says whether it is still wanted. */
  readonly signal: AbortSignal;
  readonly onProgress: ((progress: Progress) => void) | undefined;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

interface Member {
  readonly thread: Thread;
  isReady: boolean;
  ticket: Ticket | undefined;
  deadline?: ReturnType<typeof setTimeout>;
  /** For each parcel that it holds, how many of its changes it has. */
  readonly holds: Map<number, number>;
}

/** An unwanted task may end by itself within this, which is about what a new worker would cost. */
const GRACE_MS = 50;

/** First in, first out, in constant time. Tickets that are no longer wanted are skipped. */
class Queue {
  private front: Ticket[] = [];
  private back: Ticket[] = [];

  get size(): number {
    return this.front.length + this.back.length;
  }

  push(ticket: Ticket): void {
    this.back.push(ticket);
  }

  peek(): Ticket | undefined {
    for (; this.size > 0; this.front.pop()) {
      if (this.front.length === 0) [this.front, this.back] = [this.back.reverse(), []];
      if (!this.front[this.front.length - 1].signal.aborted) break;
    }
    return this.front.at(-1);
  }

  take(): Ticket | undefined {
    return this.peek() && this.front.pop();
  }
}

export class Scheduler {
  readonly size: number;
  private most: number;
  private readonly members = new Set<Member>();
  /** Queries and fits take turns. Queries keep their order, so no worker is asked about an index's earlier state. */
  private readonly queries = new Queue();
  private readonly fits = new Queue();
  private isFitsTurn = false;
  private nextStart: ReturnType<typeof setTimeout> | undefined;
  private readonly stopping = new Set<Promise<unknown>>();

  constructor(size: number) {
    this.size = size;
    this.most = size;
  }

  submit(ticket: Ticket): void {
    ('model' in ticket.task ? this.queries : this.fits).push(ticket);
    this.dispatch();
  }

  /** Stops the workers whose tasks are no longer wanted: nothing else interrupts a kernel. */
  dropUnwanted(): void {
    for (const member of this.members) {
      if (!member.ticket?.signal.aborted) continue;
      member.deadline ??= setTimeout(() => {
        this.dismiss(member);
        this.dispatch();
      }, GRACE_MS);
    }
    this.dispatch();
  }

  dropParcel({ id }: Parcel): void {
    for (const { holds, thread } of this.members) if (holds.delete(id)) thread.send({ is: 'drop', id });
  }

  /** No ticket may still be wanted. */
  async close(): Promise<void> {
    clearTimeout(this.nextStart);
    for (const member of this.members) this.dismiss(member);
    await Promise.all(this.stopping);
  }

  private take(): Ticket | undefined {
    this.isFitsTurn = !this.isFitsTurn;
    return this.isFitsTurn ? (this.fits.take() ?? this.queries.take()) : (this.queries.take() ?? this.fits.take());
  }

  private dispatch(): void {
    for (const member of this.members) {
      const ticket = member.isReady && !member.ticket ? this.take() : undefined;
      if (ticket) this.assign(member, ticket);
    }
    const waiting = this.queries.peek() || this.fits.peek() ? this.queries.size + this.fits.size : 0;
    let starting = 0;
    for (const { thread, ticket, isReady } of this.members) {
      thread.hold(ticket !== undefined || waiting > 0);
      starting += Number(!isReady);
    }
    if (waiting <= starting || this.members.size >= this.most || this.nextStart !== undefined) return;
    // One to a turn of the event loop, since starting each takes some milliseconds of this thread.
    this.nextStart = setTimeout(() => {
      this.nextStart = undefined;
      this.start();
      this.dispatch();
    });
  }

  private start(): void {
    try {
      const member: Member = {
        thread: startThread({
          onReply: (reply) => this.receive(member, reply),
          onDeath: (reason) => this.bury(member, reason),
        }),
        isReady: false,
        ticket: undefined,
        holds: new Map(),
      };
      this.members.add(member);
      const wasmModule = configuredModule();
      if (wasmModule) member.thread.send({ is: 'module', wasmModule });
    } catch (error) {
      this.failToStart(messageOf(error));
    }
  }

  /** The pool makes do with the workers that it has. With none, the next job fails, so that it does not try for ever. */
  private failToStart(reason: string): void {
    if (Array.from(this.members).some(({ isReady }) => isReady)) {
      this.most = this.members.size;
      return;
    }
    this.take()?.reject(new LanewiseError('WORKER_FAILED', `A worker could not start: ${reason}.${startingHint()}`));
  }

  private assign(member: Member, ticket: Ticket): void {
    const { thread, holds } = member;
    member.ticket = ticket;
    try {
      for (const [{ id, content, changes }, wanted] of ticket.parcels) {
        const known = holds.get(id);
        if (known === undefined) thread.send({ is: 'parcel', id, content });
        if (wanted > (known ?? 0)) thread.send({ is: 'changes', id, changes: changes.slice(known, wanted) });
        holds.set(id, wanted);
      }
      thread.send(
        { is: 'task', task: ticket.task, reportsProgress: ticket.onProgress !== undefined },
        buffersIn(ticket.task),
      );
    } catch (error) {
      this.bury(member, messageOf(error));
    }
  }

  private receive(member: Member, reply: Reply): void {
    const { ticket } = member;
    if (!this.members.has(member)) return;
    if (reply.is === 'warning') {
      try {
        warn(reply.message);
      } catch (error) {
        ticket?.reject(error);
      }
    } else if (reply.is === 'progress') ticket?.onProgress?.(reply.progress);
    else {
      member.isReady = true;
      member.ticket = undefined;
      clearTimeout(member.deadline);
      member.deadline = undefined;
      if (reply.is === 'error') ticket?.reject(new LanewiseError(reply.code, reply.message));
      this.dispatch();
      if (reply.is === 'result') ticket?.resolve(reply.result);
    }
  }

  private bury(member: Member, reason: string): void {
    if (!this.members.has(member)) return;
    this.dismiss(member);
    if (!member.isReady) this.failToStart(reason);
    member.ticket?.reject(
      new LanewiseError('WORKER_FAILED', `A worker died during this job: ${reason}. The pool will replace it.`),
    );
    this.dispatch();
  }

  private dismiss(member: Member): void {
    this.members.delete(member);
    clearTimeout(member.deadline);
    const stopped: Promise<unknown> | undefined = member.thread
      .stop()
      ?.then(() => this.stopping.delete(stopped as Promise<unknown>));
    if (stopped) this.stopping.add(stopped);
  }
}
