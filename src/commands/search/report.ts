import { isMap, textOf, type Json, type JsonMap } from '../../base/json.js';
import { formatPath, listAt, stringAt } from '../../base/paths.js';
import { escapeControlChars, truncate } from '../../base/text.js';
import { nameOf, namespaceOf } from '../../kubernetes/objects.js';
import type { Query } from '../../search/query/query.js';
import { matchOf } from '../../search/query/terms.js';
import { toPortableJson, toYaml } from '../../yaml/output.js';
import { printNote, print, tablePrinter, type Format } from '../output.js';

/** Prints one output format. Items are printed page by page, so memory does not grow with their number. */
interface Printer {
  items: (items: Json[], isFirst: boolean) => Promise<void>;
  end: (metadata: JsonMap, isEmpty: boolean) => Promise<void>;
}

const MAX_SHOWN_LENGTH = 60;
/** An item nested deeper than this is printed as one line of JSON, since indentation grows with the square of depth. */
const MAX_INDENTED_DEPTH = 100;

const PRINTERS: Record<Format, (query: Query) => Printer> = {
  json: () => ({
    items: (items, isFirst) =>
      print(
        (isFirst ? '{\n  "items": [' : ',') +
          items
            .map((item) =>
              `\n${toPortableJson(item, isDeeperThan(MAX_INDENTED_DEPTH, item) ? 0 : 2)}`.replaceAll(
                '\n',
                '\n    ',
              ),
            )
            .join(),
      ),
    end: (metadata, isEmpty) =>
      print(`${isEmpty ? '{\n  "items": [' : '\n  '}],${toPortableJson(metadata, 2).slice(1)}\n`),
  }),
  yaml: () => ({
    items: (items, isFirst) => print((isFirst ? 'items:\n' : '') + items.map(yamlElement).join('')),
    end: (metadata, isEmpty) => print((isEmpty ? 'items: []\n' : '') + toYaml(metadata)),
  }),
  name: () => ({
    items: (items) =>
      print(items.map((item) => `${identityOf(item).map(escapeControlChars).join('\t')}\n`).join('')),
    end: printPagingNote,
  }),
  table: createTablePrinter,
};

/**
 * Prints all pages as one result, with the first page's `facets`, the last page's `continue`, and the `stale` and
 * `warnings` entries of every page.
 */
export async function printPages(pages: AsyncIterable<JsonMap>, query: Query, format: Format): Promise<void> {
  const printer = PRINTERS[format](query);
  const stale = new Map<string, Json>();
  const warnings = new Set<string>();
  const metadata: JsonMap = {};
  let isEmpty = true;
  for await (const page of pages) {
    const items = listAt(page, ['items']);
    if (items.length > 0) await printer.items(items, isEmpty);
    isEmpty &&= items.length === 0;
    metadata.facets ??= page.facets ?? {};
    metadata.continue = page.continue ?? null;
    for (const entry of listAt(page, ['stale']))
      stale.set(`${stringAt(entry, ['cluster'])}: ${stringAt(entry, ['resource'])}`, entry);
    for (const warning of listAt(page, ['warnings'])) warnings.add(textOf(warning) ?? '');
  }
  metadata.stale = [...stale.values()];
  if (warnings.size > 0) metadata.warnings = [...warnings];
  await printer.end(metadata, isEmpty);
  for (const warning of warnings) printNote(`warning: ${warning}`);
  for (const [source, entry] of stale)
    printNote(
      `warning: ${source} is stale since ${stringAt(entry, ['since'])}: ${stringAt(entry, ['reason'])}`,
    );
}

function yamlElement(item: Json): string {
  return isDeeperThan(MAX_INDENTED_DEPTH, item) ? `- ${toPortableJson(item)}\n` : toYaml([item]);
}

function isDeeperThan(levels: number, value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(levels - 1, child));
}

function objectOf(item: Json): JsonMap {
  return isMap(item) && isMap(item.object) ? item.object : {};
}

/** Returns an item's cluster, its namespace, and `resource/name` as kubectl accepts it. */
function identityOf(item: Json): string[] {
  const object = objectOf(item);
  return [
    stringAt(item, ['cluster']),
    namespaceOf(object),
    `${stringAt(item, ['resource'])}/${nameOf(object)}`,
  ];
}

function createTablePrinter({ terms, isDeleted }: Query): Printer {
  const printRows = tablePrinter([
    'CLUSTER',
    'NAMESPACE',
    'NAME',
    'STATUS',
    isDeleted ? 'DELETED' : 'CREATED',
    ...(terms.length > 0 ? ['MATCH'] : []),
  ]);
  const matchesIn = (object: JsonMap): string[] =>
    terms.flatMap((term) => {
      const match = matchOf(object, term);
      if (!match) return [];
      const path = truncate(formatPath(match.path()), 2 * MAX_SHOWN_LENGTH);
      return match.isKey ? path : `${path}=${truncate(match.text, MAX_SHOWN_LENGTH)}`;
    });
  const rowOf = (item: Json): string[] => [
    ...identityOf(item),
    stringAt(item, ['status']),
    stringAt(item, isDeleted ? ['deletedAt'] : ['object', 'metadata', 'creationTimestamp']),
    ...(terms.length > 0 ? [[...new Set(matchesIn(objectOf(item)))].join(', ')] : []),
  ];
  return {
    items: (items) => printRows(items.map(rowOf)),
    async end(metadata, isEmpty) {
      for (const [facet, counts] of isEmpty || !isMap(metadata.facets)
        ? []
        : Object.entries(metadata.facets)) {
        await print('\n');
        const rows = Object.entries(isMap(counts) ? counts : {}).map(([value, count]) => [
          value,
          textOf(count) ?? '',
        ]);
        await tablePrinter([facet.toUpperCase(), 'COUNT'])(rows);
      }
      await printPagingNote(metadata, isEmpty);
    },
  };
}

function printPagingNote(metadata: JsonMap, isEmpty: boolean): Promise<void> {
  if (isEmpty) printNote('nothing found');
  else if (metadata.continue !== null) printNote('there are more; pass --all, or a higher --limit');
  return Promise.resolve();
}
