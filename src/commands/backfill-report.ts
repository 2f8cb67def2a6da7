import { printable } from '../base/text.js';
import { toPortableJson, toYaml } from '../yaml/output.js';
import type { Finding, FindingStatus } from '../operations/backfill/visit.js';
import { print, tablePrinter, type Format } from './output.js';

type Summary = ({ rule: string } & Record<FindingStatus, number>)[];

/** Findings are printed as they come, so memory does not grow with their number. */
interface Printer {
  batch: (findings: Finding[], isFirst: boolean) => Promise<void>;
  end: (summary: Summary) => Promise<void>;
}

const STATUSES = ['pending', 'fixed', 'failed', 'reported'] as const;
const BATCH_SIZE = 200;

const PRINTERS: Record<Format, () => Printer> = {
  table() {
    const printRows = tablePrinter(['RULE', 'RESOURCE', 'NAMESPACE', 'NAME', 'STATUS', 'DETAIL']);
    return {
      batch: (findings) =>
        printRows(
          findings.map(({ rule, resource, namespace, name, status, details }) => [
            rule,
            resource,
            namespace,
            name,
            status,
            details.join('; '),
          ]),
        ),
      async end(summary) {
        if (summary.length > 0) await print('\n');
        const header = ['RULE', ...STATUSES.map((status) => status.toUpperCase())];
        await tablePrinter(header)(
          summary.map((row) => [row.rule, ...STATUSES.map((status) => String(row[status]))]),
        );
      },
    };
  },
  name: () => ({
    batch(findings) {
      const objects = new Map(
        findings.map(({ resource, namespace, name }) => [
          `${namespace}/${resource}/${name}`,
          `${resource}/${printable(name)}\n`,
        ]),
      );
      return print([...objects.values()].join(''));
    },
    end: () => Promise.resolve(),
  }),
  json: () => ({
    batch: (findings, isFirst) =>
      print(
        (isFirst ? '{"findings": [\n' : ',\n') +
          findings.map((finding) => toPortableJson(finding)).join(',\n'),
      ),
    end: (summary) =>
      print(`${summary.length > 0 ? '\n' : '{"findings": ['}], "summary": ${toPortableJson(summary)}}\n`),
  }),
  yaml: () => ({
    batch: (findings, isFirst) => print((isFirst ? 'findings:\n' : '') + toYaml(findings)),
    end: (summary) => print(toYaml(summary.length > 0 ? { summary } : { findings: [], summary })),
  }),
};

/** Prints findings, then counts of objects for each rule. */
export class BackfillReport {
  readonly #printer: Printer;
  readonly #counts = new Map<string, Record<FindingStatus, number>>();
  #waiting: Finding[] = [];
  #started = false;

  constructor(format: Format) {
    this.#printer = PRINTERS[format]();
  }

  async add(findings: Finding[]): Promise<void> {
    for (const { rule, status } of findings) {
      const counts = this.#counts.get(rule) ?? { pending: 0, fixed: 0, failed: 0, reported: 0 };
      counts[status]++;
      this.#counts.set(rule, counts);
    }
    this.#waiting.push(...findings);
    if (this.#waiting.length >= BATCH_SIZE) await this.#flush();
  }

  has(...statuses: FindingStatus[]): boolean {
    return [...this.#counts.values()].some((counts) => statuses.some((status) => counts[status] > 0));
  }

  async end(): Promise<void> {
    await this.#flush();
    await this.#printer.end([...this.#counts].map(([rule, counts]) => ({ rule, ...counts })));
  }

  async #flush(): Promise<void> {
    if (this.#waiting.length === 0) return;
    await this.#printer.batch(this.#waiting, !this.#started);
    this.#waiting = [];
    this.#started = true;
  }
}
