import { ReportedError } from '../../base/errors.js';

/** A caller has as many queries waiting as they may. */
export class TooManyQueries extends ReportedError {
  override name = 'TooManyQueries';
}

/** Each holds at most a page in memory, and they share one thread by turns. */
const MAX_RUNNING = 8;
const MAX_RUNNING_EACH = 2;
const MAX_WAITING_EACH = 64;

/** Lets a few queries run at once, and fewer of one caller, so that nobody can take all the turns. */
export class Turns {
  readonly #running: string[] = [];
  readonly #waiting: { caller: string; start: () => void }[] = [];

  async take<Result>(caller: string, work: () => Promise<Result>): Promise<Result> {
    if (this.#waiting.filter((other) => other.caller === caller).length >= MAX_WAITING_EACH)
      throw new TooManyQueries(
        `you have ${MAX_WAITING_EACH} queries waiting; try again when they are answered`,
      );
    await new Promise<void>((start) => {
      this.#waiting.push({ caller, start });
      this.#startNext();
    });
    try {
      return await work();
    } finally {
      this.#running.splice(this.#running.indexOf(caller), 1);
      this.#startNext();
    }
  }

  #startNext(): void {
    const hasRoom = (caller: string): boolean =>
      this.#running.filter((other) => other === caller).length < MAX_RUNNING_EACH;
    const index =
      this.#running.length < MAX_RUNNING ? this.#waiting.findIndex(({ caller }) => hasRoom(caller)) : -1;
    for (const { caller, start } of index === -1 ? [] : this.#waiting.splice(index, 1)) {
      this.#running.push(caller);
      start();
    }
  }
}
