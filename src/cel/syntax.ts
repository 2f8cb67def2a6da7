import type { Node } from './node.js';

// What CEL takes as a name, a literal or a collection. A user's text only ever becomes a string, or a name that is checked.

const RESERVED_WORDS =
  /^(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;
/** Names that a variable must not hide. */
const GLOBAL_NAMES =
  /^(object|oldObject|namespaceObject|request|params|variables|authorizer|optional|jsonpatch|type|list|map|u?int|double|bool|string|bytes|dyn)$/;

/** Whether CEL takes a text as the name of a variable. */
export function isIdentifier(text: string): boolean {
  return /^[a-z]\w*$/i.test(text) && !RESERVED_WORDS.test(text);
}

/** Returns a name for a loop's variable that hides no other. */
export function freshName(wanted: string, taken: readonly string[]): string {
  const base = isIdentifier(wanted) && !GLOBAL_NAMES.test(wanted) ? wanted : 'element';
  let name = base;
  for (let count = 2; taken.includes(name); count++) name = `${base}${count}`;
  return name;
}

/** Returns the text of a literal. */
export function literalText({ type, value }: Node): string {
  if (typeof value !== 'string')
    return type === 'double' && /^-?\d+$/.test(String(value)) ? `${value}.0` : String(value);
  const escaped = value.replace(/[^ -~]|["\\]/gu, (character) => {
    if (character === '"' || character === '\\') return `\\${character}`;
    const code = character.codePointAt(0) ?? 0;
    // A lone surrogate is no character to CEL. The API server reads it as U+FFFD too.
    return `\\U${(code >= 0xd800 && code <= 0xdfff ? 0xfffd : code).toString(16).padStart(8, '0')}`;
  });
  return `"${escaped}"`;
}

/** Whether a key is written as `.key`, which compiles much faster than `["key"]`. */
export function isDotted({ value }: Node): boolean {
  // The other reserved words, such as `namespace`, may name a field.
  return typeof value === 'string' && /^(?!(true|false|null|in)$)[a-zA-Z]\w*$/.test(value);
}

/** Kubernetes refuses a list or map literal whose values differ in type, unless each is wrapped in `dyn()`. */
export function ofOneType(values: readonly Node[]): readonly Node[] {
  const types = new Set(values.map(checkedType));
  if (values.length < 2 || (types.size === 1 && !types.has(undefined))) return values;
  return values.map((value) =>
    checkedType(value) === 'dyn' ? value : value.with({ kind: 'function', name: 'dyn', args: [value] }),
  );
}

/** The type that CEL's checker gives an expression, where that is plain to see. */
function checkedType({ kind, name, type, args, value }: Node): string | undefined {
  const [first, key] = args;
  if (kind === 'literal') return value === null ? 'null' : type;
  if (/^(function dyn|name object|name oldObject)$/.test(`${kind} ${name}`)) return 'dyn';
  if (!first) return undefined;
  if (kind === 'comment') return checkedType(first);
  if (kind === 'list' && args.every((arg) => arg.kind === 'literal' && arg.type === first.type))
    return `list of ${first.type}`;
  if (kind !== 'select' || !key || !isDotted(key)) return undefined;
  const from = first.kind === 'variable' ? 'dyn' : checkedType(first);
  return from && (name === '?' ? 'optional' : from);
}
