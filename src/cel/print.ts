import type { Node } from './node.js';
import { freshName, isDotted, literalText, ofOneType } from './syntax.js';

const WIDTH = 150;
/** Operators of a higher level bind more tightly. Comparisons have the level 3. */
const LEVELS: Partial<Record<string, number>> = { '?': 0, '||': 1, '&&': 1, '+': 4, '-': 4, '!': 5 };
const OPERAND_LEVEL = 6;

/** Returns the text of an expression, in indented lines. */
export function print(expr: Node): string {
  return new Printer(new Map(), WIDTH).text(expr);
}

class Printer {
  /** `names` are those of the variables in scope, by their IDs. With a `width` of `Infinity`, only comments break lines. */
  constructor(
    private readonly names: ReadonlyMap<number | undefined, string>,
    private readonly width: number,
  ) {}

  /** Prints on one line if that fits and there is no comment, and else breaks the outermost node. */
  text(expr: Node): string {
    if (this.width === Infinity) return this.#node(expr);
    const line = new Printer(this.names, Infinity).text(expr);
    return line.length <= this.width && !line.includes('\n') ? line : this.#node(expr);
  }

  /** The printer for what is indented. */
  #inner(names = this.names): Printer {
    return new Printer(names, this.width - 2);
  }

  #node(expr: Node): string {
    const { kind, name, args } = expr;
    const [first, second] = args;
    if (kind === 'list' || kind === 'map' || kind === 'struct') return this.#collection(expr);
    if (kind === 'function') return `${name}(${this.#inner().#texts(args).join(', ')})`;
    if (kind === 'literal') return literalText(expr);
    if (!first) return kind === 'shared' ? `variables.${name}` : (this.names.get(expr.id) ?? name);
    if (kind === 'comment') return commentLines(name) + this.text(first);
    if (kind === 'operator') return this.#operator(expr);
    if (expr.binds.length > 0) return this.#macro(expr, first);
    const rest = this.#inner().#texts(args.slice(1)).join(', ');
    const key = second && isDotted(second) ? `.${name}${String(second.value)}` : `[${name}${rest}]`;
    return this.#append(this.#operand(first, OPERAND_LEVEL), kind === 'select' ? key : `.${name}(${rest})`);
  }

  #texts(nodes: readonly Node[]): string[] {
    return nodes.map((each) => this.text(each));
  }

  #collection({ kind, name, args }: Node): string {
    const inner = this.#inner();
    const items = (texts: string[]): string =>
      texts.length === 1 && args[0]?.kind !== 'comment' ? texts.join() : this.#items(texts);
    if (kind === 'list') return `[${items(inner.#texts(ofOneType(args)))}]`;
    const [keys = [], values = []] = [0, 1].map((side) => args.filter((_arg, index) => index % 2 === side));
    const keyTexts = keys.map((key) => (kind === 'map' ? name + inner.text(key) : String(key.value)));
    const valueTexts = inner.#texts(kind === 'map' ? ofOneType(values) : values);
    return `${kind === 'map' ? '' : name}{${items(valueTexts.map((text, at) => this.#append(`${keyTexts[at]}: `, text)))}}`;
  }

  #macro({ kind, type, name, args, binds }: Node, first: Node): string {
    const scope = new Map(this.names);
    for (const each of binds) scope.set(each.id, freshName(each.name, [...scope.values()]));
    const variables = binds.map(({ id }) => scope.get(id)).join(', ');
    const body = `${variables},${this.#items(this.#inner(scope).#texts(args.slice(1)), ' ')}`;
    if (kind === 'loop') return this.#append(this.#operand(first, OPERAND_LEVEL), `.${name}(${body})`);
    // Kubernetes has no `cel.bind`, so a value gets its name from a loop over a list that holds only it.
    return this.#append(
      `[${this.#inner().text(first)}]`,
      type === 'bool' ? `.exists(${body})` : `.map(${body})[0]`,
    );
  }

  #operator({ name, args }: Node): string {
    const { width } = this;
    const level = LEVELS[name] ?? 3;
    if (name === '?') {
      const [test = '', ...branches] = args.map((arg, index) =>
        this.#inner().#operand(arg, index === 2 ? 0 : 1),
      );
      const marked = branches.map(
        (text, at) => (at === 0 ? '?' : ':') + indent(text.startsWith('//') ? `\n${text}` : ` ${text}`),
      );
      return fill([test, fill(marked, '', width)], '', width);
    }
    // An operand with the same operator needs no parentheses. Only a comment keeps one apart.
    const isSame = ({ kind, args: [body] }: Node): boolean => kind === 'comment' && body?.name === name;
    const texts = args.map((arg) => this.#operand(arg, isSame(arg) ? level : level + 1));
    if (name === '!') return `!${texts.join()}`;
    // The alternatives of a long `||`, and the parts of a long `+`, each get a line of their own.
    return fill(texts, ` ${name}`, width !== Infinity && (name === '||' || name === '+') ? 0 : width);
  }

  /** Prints an operand, in parentheses if its own operator binds less tightly than `level`. */
  #operand(expr: Node, level: number): string {
    const [body] = expr.args;
    if (expr.kind === 'comment' && body) return commentLines(expr.name) + this.#operand(body, level);
    if (expr.kind !== 'operator' || (LEVELS[expr.name] ?? 3) >= level) return this.text(expr);
    const text = this.#inner().text(expr);
    return text.startsWith('//') ? `(${indent(`\n${text}`)})` : `(${text.replaceAll('\n', '\n ')})`;
  }

  /** Items between brackets. They start on a new line if the node is broken, and else after `gap`. */
  #items(texts: readonly string[], gap = ''): string {
    return this.width === Infinity ? gap + texts.join(', ') : indent(`\n${fill(texts, ',', this.width - 2)}`);
  }

  /** Joins two texts, on a new line if the first leaves too little room. */
  #append(start: string, end: string): string {
    const length = start.length - start.lastIndexOf('\n') - 1 + `${end}\n`.indexOf('\n');
    return length > this.width ? start.trimEnd() + indent(`\n${end}`) : start + end;
  }
}

function commentLines(text: string): string {
  return `${fill(text.replace(/[^ -~]/gu, '?').split(' '), '', WIDTH).replace(/^/gm, '// ')}\n`;
}

function indent(text: string): string {
  return text.replaceAll('\n', '\n  ');
}

/** Joins texts by a separator, as many to a line as fit. One that has several lines shares none. */
function fill(texts: readonly string[], separator: string, width: number): string {
  if (width === Infinity) return texts.join(`${separator} `);
  const lines: string[] = [];
  for (const text of texts) {
    const joined = `${lines.at(-1)}${separator} ${text}`;
    if (lines.length > 0 && joined.length <= width && !joined.includes('\n'))
      lines[lines.length - 1] = joined;
    else lines.push(text);
  }
  return lines.join(`${separator}\n`);
}
