import { isDeepStrictEqual } from 'node:util';

// Prints a value as people write YAML, and remembers which lines belong to which value.

const isCollection = (value) => typeof value === 'object' && value !== null;
const entriesOf = (value) => (Array.isArray(value) ? [...value.entries()] : Object.entries(value));
const isFilled = (value) => isCollection(value) && entriesOf(value).length > 0;

export function randomStyle(random) {
  return {
    isJson: random.chance(0.15),
    indent: random.pick([2, 2, 4]),
    isFlush: random.chance(0.5),
    flow: random.pick([0, 0.1, 0.4]),
    comments: random.pick([0, 0.2, 0.6]),
    anchors: random.pick([0, 0.8]),
    lineBreak: random.pick(['\n', '\n', '\r\n']),
    hasFinalBreak: random.chance(0.7),
    padding: random.pick(['', ' ']),
  };
}

/** Returns the text, and `spans`: the first line, last line and style of each value, keyed by its path as JSON. */
export function print(root, style, random) {
  const lines = [''];
  const spans = new Map();
  const anchors = [];
  let count = 0;
  const write = (text) => void (lines[lines.length - 1] += text);
  const comments = () => !style.isJson && random.chance(style.comments);
  const comment = () => `# note ${count++}: {a, [b]}`;
  const remark = () => comments() && write(' '.repeat(random.between(1, 3)) + comment());
  function newLine(column, mayComment = true) {
    if (mayComment && comments())
      lines.push(random.chance(0.3) ? '' : ' '.repeat(random.pick([0, column])) + comment());
    lines.push(' '.repeat(column));
  }

  function scalar(value, isKey) {
    if (typeof value === 'bigint') return String(value);
    if (style.isJson || typeof value !== 'string') return JSON.stringify(value);
    if (/^[a-z][a-z./-]{3,}$/.test(value) && (isKey || random.chance(0.7))) return value;
    if (/^[ -~]*$/.test(value) && random.chance(0.5)) return `'${value.replaceAll("'", "''")}'`;
    return JSON.stringify(value).replaceAll('é', '\\u00e9');
  }

  /** Writes an alias if there is one for the value, or perhaps an anchor. */
  function borrowOrLend(value, span, body) {
    const anchor = !style.isJson && anchors.find((each) => isDeepStrictEqual(each.value, value));
    if (anchor) {
      Object.assign(span, { alias: anchor.path });
      return write(`${span.lead}*${anchor.name}${span.isInFlow ? ' ' : ''}`);
    }
    const name = !style.isJson && value !== null && random.chance(style.anchors / 3) && `a${count++}`;
    if (name) write(`${span.lead}&${name}`);
    body(name ? ' ' : span.lead, Boolean(name));
    if (name) anchors.push({ name, value, path: span.path });
  }

  function inSpan(path, more, body) {
    const span = { path, first: lines.length - 1, ...more };
    spans.set(JSON.stringify(path), span);
    body(span);
    span.last = lines.length - 1;
  }

  function flow(value, path, column) {
    const isSpread = style.isJson ? path.length < 4 || style.isFlush : random.chance(0.25);
    const isList = Array.isArray(value);
    const padding = isList || !isFilled(value) ? '' : style.padding;
    write(isList ? '[' : '{');
    entriesOf(value).forEach(([key, child], index) => {
      if (index > 0) write(',');
      if (isSpread) {
        remark();
        newLine(column + style.indent, false);
      } else write(index > 0 ? style.padding : padding);
      inSpan([...path, key], { isInFlow: true, lead: '' }, (span) => {
        if (!isList) write(`${scalar(key, true)}: `);
        borrowOrLend(child, span, (lead) => {
          write(lead);
          if (isCollection(child)) flow(child, [...path, key], column + style.indent);
          else write(scalar(child));
        });
      });
    });
    if (isSpread && isFilled(value)) {
      if (!style.isJson && random.chance(0.5)) write(',');
      remark();
      newLine(column + (style.isJson ? 0 : 1), false);
    } else write(padding);
    write(isList ? ']' : '}');
  }

  function block(value, path, column) {
    let wasText = false;
    entriesOf(value).forEach(([key, child], index) => {
      if (index > 0) newLine(column, !wasText);
      const isElement = Array.isArray(value);
      inSpan([...path, key], { lead: random.pick([' ', ' ', '   ']) }, (span) => {
        write(isElement ? '-' : `${scalar(key, true)}:`);
        let isDone = false;
        borrowOrLend(child, span, (lead, hasAnchor) => {
          isDone = true;
          wasText = blockValue(child, span, { column, lead, isElement, isCompact: isElement && !hasAnchor });
        });
        if (!isDone) remark();
      });
    });
    return wasText;
  }

  /** Returns whether it ends in a block scalar, after which an indented comment would be text. */
  function blockValue(value, { path }, { column, lead, isElement, isCompact }) {
    if (isFilled(value) && !random.chance(style.flow)) {
      const inner = column + (!isElement && Array.isArray(value) && style.isFlush ? 0 : style.indent);
      if (isCompact) write(' '.repeat(style.indent - 1));
      else {
        remark();
        newLine(inner);
      }
      return block(value, path, inner);
    }
    if (typeof value === 'string' && /^\w+( \w+)+\n?$/.test(value) && random.chance(0.7)) {
      write(`${lead}>${value.endsWith('\n') ? '' : '-'}`);
      remark();
      for (const word of value.trim().split(' ')) lines.push(' '.repeat(column + style.indent) + word);
      return true;
    }
    if (value !== null || random.chance(0.5)) write(lead);
    if (isCollection(value)) flow(value, path, column);
    else if (value !== null || lines.at(-1).endsWith(' ')) write(scalar(value));
    remark();
    return false;
  }

  inSpan([], {}, () => (style.isJson ? flow(root, [], 0) : block(root, [], 0)));
  return { lines, spans, text: lines.join(style.lineBreak) + (style.hasFinalBreak ? style.lineBreak : '') };
}
