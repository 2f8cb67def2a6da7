import { isMap, type Json } from '../../base/json.js';
import { formatPath } from '../../base/paths.js';
import { escapeControlChars, truncate } from '../../base/text.js';
import { RULE_SET_TYPE_META } from '../../engine/rules-schema.js';
import { toPortableJson, toYaml } from '../../yaml/output.js';
import type { Example } from './examples.js';

/** The content of a starter rules file. */
export interface Starter {
  /** The set's name, with which the rules' names start too, such as the kind. */
  name: string;
  /** The rules' `match` entry. It has a `version` if the resource is served in several. */
  match: Json;
  examples: readonly Example[];
  /** The first line of the comment at the top, and those that follow the usual advice. */
  title: string;
  notes: string[];
  schemaUrl: string;
}

const COMMENT_WIDTH = 110;

/** Renders the starter file. The examples that are not active are commented out with `#` in column one. */
export function renderStarter(starter: Starter): string {
  const rules = starter.examples.flatMap((example, index) => [
    ...(index > 0 ? [''] : []),
    ...commentsOn(example).map((line) => `  # ${line}`),
    ...ruleLines(starter, example).map((line) => (example.isActive ? line : `#${line}`)),
  ]);
  const lines = [
    `# yaml-language-server: $schema=${starter.schemaUrl}`,
    '#',
    ...introduction(starter).map((line) => `# ${line}`),
    `apiVersion: ${RULE_SET_TYPE_META.apiVersion}`,
    `kind: ${RULE_SET_TYPE_META.kind}`,
    `metadata: ${toFlowYaml({ name: starter.name.toLowerCase() })}`,
    'rules:',
    ...rules,
  ];
  return `${lines.join('\n')}\n`;
}

function introduction({ title, notes }: Starter): string[] {
  return [
    title,
    'To use a rule that is commented out, delete the # that starts each of its lines.',
    'With mode: warn a rule changes and denies nothing, and says what it would do. Delete that line to enforce it.',
    ...notes,
  ];
}

function commentsOn({ commentLines, field }: Example): string[] {
  if (!field?.description.trim()) return commentLines;
  // Collapse whitespace and control characters, since any of YAML's several line breaks would end the comment.
  const line = `About ${formatPath(field.path)}: ${field.description}`.replace(/[\s\p{C}]+/gu, ' ');
  const [sentence = ''] = line.trim().split(/(?<=\w\w\.) /);
  return [...commentLines, truncate(sentence, COMMENT_WIDTH).replace(/\p{Cs}/u, '')];
}

function ruleLines({ name, match }: Starter, { nameSuffix, type, settings }: Example): string[] {
  return [
    `  - name: ${name.toLowerCase().slice(0, 45)}-${nameSuffix}`,
    '    mode: warn',
    '    match:',
    `      - ${toFlowYaml(match)}`,
    `    ${type}:`,
    ...Object.entries(settings).flatMap(([key, value]) =>
      Array.isArray(value) && value.length > 0
        ? [`      ${key}:`, ...value.map((item) => `        - ${toFlowYaml(item)}`)]
        : [`      ${key}: ${toFlowYaml(value)}`],
    ),
  ];
}

/** Renders a value as one line of flow-style YAML, with control characters escaped so that it is safe in a terminal. */
function toFlowYaml(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(toFlowYaml).join(', ')}]`;
  if (isMap(value))
    return `{ ${Object.entries(value)
      .map(([key, child]) => `${toFlowYaml(key)}: ${toFlowYaml(child)}`)
      .join(', ')} }`;
  if (typeof value === 'string' && /^[\w$][\w./-]*$/.test(value)) return toYaml(value).trim();
  if (typeof value === 'string' && /^[ -&(-~]*$/.test(value) && value.includes('"')) return `'${value}'`;
  return escapeControlChars(toPortableJson(value));
}
