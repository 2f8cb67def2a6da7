import { isEveryOrFilter, type Path } from '../base/paths.js';
import { allOf, anyOf, bind, choose, type CelWriter } from './writer.js';
import { isPickedBy, passesLimit } from './places.js';

type Start = [root: string, path: Path];

/** Reads paths that may go through lists. Its code may run only where `isTooLong()` does not hold. */
export class Search {
  readonly #guards: string[] = [];

  /** `lengths` are those of the lists that the code around it walks. */
  constructor(
    readonly cel: CelWriter,
    readonly lengths: readonly string[],
  ) {}

  /** Whether any list that was read so far is too long. */
  isTooLong(): string {
    return anyOf(this.#guards);
  }

  /** Adds a reason for which `isTooLong()` holds. */
  giveUpIf(test: string): void {
    this.#guards.push(test);
  }

  /** Whether any value that a path reaches passes a test. An absent one is null. */
  some(start: Start, test: (value: string) => string): string {
    return this.#through(start, test, (list, element, isPicked, body) => {
      return `${list}.exists(${element}, ${allOf([isPicked, body])})`;
    });
  }

  /** As `valueAt`: of the elements that `[name=x]` stands for, it takes the first. */
  first(start: Start): string {
    return this.#through(start, String, (list, element, isPicked, body) => {
      return `${list}.filter(${element}, ${isPicked}).map(${element}, dyn(${body}))[?0].orValue(dyn(null))`;
    });
  }

  /** A word for each value that a path reaches, with spaces between them. */
  words(start: Start, wordOf: (value: string) => string): string {
    return this.#through(start, wordOf, (list, element, isPicked, body) => {
      return `${list}.map(${element}, ${choose(isPicked, body, '""')}).join(" ")`;
    });
  }

  #through(
    [root, path]: Start,
    atEnd: (value: string) => string,
    loop: (list: string, element: string, isPicked: string, body: string) => string,
  ): string {
    const { cel } = this;
    const descend = (
      from: string,
      rest: Path,
      lengths: readonly string[],
    ): { code: string; guard: string } => {
      const split = rest.findIndex(isEveryOrFilter);
      const step = rest[split];
      if (step === undefined || !isEveryOrFilter(step))
        return { code: atEnd(cel.value(from, rest)), guard: 'false' };
      const [name, element] = [`S${rest.length}`, `F${rest.length}`];
      const list = cel.list(from, rest.slice(0, split));
      let within = 'false';
      const { body, limit } = cel.loop('search', () => {
        const inner = descend(element, rest.slice(split + 1), [...lengths, `size(${name})`]);
        within = inner.guard;
        return loop(list, element, isPickedBy(cel, element, step), inner.code);
      });
      const isInnerTooLong = within === 'false' ? within : `${name}.exists(${element}, ${within})`;
      return {
        code: body,
        guard: bind(name, list, anyOf([passesLimit(name, lengths, limit), isInnerTooLong])),
      };
    };
    const { code, guard } = descend(root, path, this.lengths);
    this.#guards.push(guard);
    return code;
  }
}
