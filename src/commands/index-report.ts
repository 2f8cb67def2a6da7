import type { SingleBar } from 'cli-progress';
import { printable } from '../base/text.js';
import type { Progress } from '../search/collect/collecting.js';
import { note, plural } from './output.js';

/** Tells on standard error how a collection is going: a line for each source, and on a terminal a bar. */
export class IndexReport {
  readonly #latest = new Map<string, Progress>();

  private constructor(private readonly bar: SingleBar) {}

  static async open(): Promise<IndexReport> {
    const { SingleBar } = await import('cli-progress');
    // It draws nothing unless standard error is a terminal.
    return new IndexReport(
      new SingleBar({ format: '{bar} {value}/{total} {resource}', clearOnComplete: true, linewrap: true }),
    );
  }

  add(progress: Progress): void {
    const subject = `${progress.cluster}: ${progress.resource}`;
    const before = this.#latest.get(subject);
    this.#latest.set(subject, progress);
    if (progress.state === 'current') this.#say(`${subject}: ${plural(progress.objects, 'object')}`);
    else if (progress.state === 'failed') this.#say(`error: ${subject}: ${progress.message}`);
    else if (progress.state !== 'listing' && before?.state !== 'absent')
      this.#say(`warning: ${progress.cluster}: ${progress.message}`);
    this.#draw(progress.resource);
  }

  handOver(cluster: string, isOurs: boolean): void {
    this.#say(`${cluster}: ${isOurs ? 'collecting' : 'no longer collecting'}`);
  }

  warn(cluster: string, message: string): void {
    this.#say(`warning: ${cluster && `${cluster}: `}${message}`);
  }

  stop(): void {
    this.bar.stop();
  }

  /** Sums up one pass, and says whether it was whole. A resource that no cluster has is taken for a mistake. */
  conclude(clusters: number, place: string): boolean {
    const all = [...this.#latest.values()];
    const absent = all.filter(({ state }) => state === 'absent').map(({ resource }) => resource);
    const nowhere = [...new Set(absent)].filter(
      (resource) => absent.filter((other) => other === resource).length === clusters,
    );
    for (const resource of nowhere) note(`error: no cluster serves ${resource}`);
    const objects = all.reduce(
      (sum, progress) => sum + (progress.state === 'current' ? progress.objects : 0),
      0,
    );
    note(`indexed ${plural(objects, 'object')} in ${place}`);
    return nowhere.length === 0 && all.every(({ state }) => state !== 'failed');
  }

  #say(line: string): void {
    this.bar.stop();
    note(line);
  }

  #draw(resource: string): void {
    const listing = [...this.#latest.values()].filter((progress) => progress.state === 'listing');
    const done = listing.reduce((sum, { objects }) => sum + objects, 0);
    const total = listing.reduce((sum, { remaining = 0 }) => sum + remaining, done);
    if (done === total) return;
    if (!this.bar.isActive) this.bar.start(total, done, { resource: printable(resource) });
    this.bar.setTotal(total);
    this.bar.update(done, { resource: printable(resource) });
  }
}
