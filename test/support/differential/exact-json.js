// Parses and prints JSON without changing number literals: one that JavaScript would print differently is kept as a
// marked string. It shares no code with src.

const MARK = '#number:';
const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;

/** A number that is printed as exactly this literal. */
export const spelled = (text) => MARK + text;

export const markNumbers = (text) =>
  text.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || String(Number(token)) === token ? token : `"${spelled(token)}"`,
  );

export const parseExact = (text) => JSON.parse(markNumbers(text));

export const stringifyExact = (value) =>
  JSON.stringify(value).replace(new RegExp(`"${MARK}([^"]+)"`, 'g'), '$1');
