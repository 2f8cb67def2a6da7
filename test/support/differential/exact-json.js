// JSON in which a number that JavaScript would respell travels as a marked string. It shares no code with src.

const MARK = '#number:';
const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;

/** A number with exactly this spelling. */
export const spelled = (text) => MARK + text;

export const markNumbers = (text) =>
  text.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || String(Number(token)) === token ? token : `"${spelled(token)}"`,
  );

export const parseExact = (text) => JSON.parse(markNumbers(text));

export const stringifyExact = (value) =>
  JSON.stringify(value).replace(new RegExp(`"${MARK}([^"]+)"`, 'g'), '$1');
