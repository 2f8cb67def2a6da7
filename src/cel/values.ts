import { isInt64, isMap, type Json } from '../base/json.js';
import { allOf, anyOf, bind, celString, type CelWriter } from './writer.js';
import { LABEL_VALUE_PATTERN, MAX_LABEL_LENGTH } from '../kubernetes/labels.js';

// CEL that gives the engine's own answer about a value of any type.
//
// From Kubernetes 1.37, the maps and lists of a built-in kind are no longer CEL's own. Comparing one with a value
// of another type, other than null, is an error, and inside a list that error counts as "equal". So code tests a
// value's type before it compares. `in` needs no such test, since it takes the error for "not this one".

/** Whether a value of any type is a given string. */
export function equalsString(value: string, text: string): string {
  return `(type(${value})==string && ${value}==${text})`;
}

/** Whether two values are both maps, both lists, or both neither, and so can be compared. */
export function areComparable(left: string, right: string): string {
  return allOf(['map', 'list'].map((type) => `(type(${left})==${type})==(type(${right})==${type})`));
}

/** Whether a value is null or "". It is written out once, so it may be a long expression. */
export function isNullOrEmpty(value: string): string {
  return `${value} in [dyn(null),dyn("")]`;
}

/** Whether a value is a string, number or boolean. */
export function isScalar(value: string): string {
  return `(type(${value})!=map && type(${value})!=list && ${value}!=null)`;
}

/** Whether a value is a double that CEL spells in another way than JavaScript. */
export function hasOtherSpelling(value: string): string {
  return `(type(${value})==double && string(${value}).matches("e|^-0$"))`;
}

/** What the pattern of a label costs over 63 characters. */
const LABEL_MATCH_COST = 90;

/** Whether a text that is not empty is a label value. */
export function isLabelText(cel: CelWriter, text: string): string {
  cel.extraCost += LABEL_MATCH_COST;
  return `(size(${text})<=${MAX_LABEL_LENGTH} && ${text}.matches(${celString(LABEL_VALUE_PATTERN.source)}))`;
}

/** Whether a value is a scalar whose text is one of these. */
export function hasText(cel: CelWriter, value: string, texts: readonly string[]): string {
  const numbers = texts.filter((text) => Number.isFinite(Number(text)) && String(Number(text)) === text);
  if (!texts.some((text) => numbers.includes(text) || /^(true|false|-?\d+)$/.test(text)))
    return isAmong(cel, value, texts);
  cel.extraCost += 15 * numbers.length;
  const isNumber =
    numbers.length === 0 ? 'false' : `${cel.text(numbers.join())}.split(",").exists(t, double(t)==${value})`;
  return `(type(${value})==double ? ${isNumber} : ${isScalar(value)} && ${isAmong(cel, `string(${value})`, texts)})`;
}

function isAmong(cel: CelWriter, value: string, texts: readonly string[]): string {
  if (texts.length !== 1) return `${value} in ${listOfTexts(cel, texts)}`;
  cel.extraCost += searchCost(texts);
  return equalsString(value, cel.text(texts.join('')));
}

/** A rule's texts as a list to search. They travel as one text, so that lists of any length share their code. */
export function listOfTexts(cel: CelWriter, texts: readonly string[]): string {
  const all = texts.join('');
  let separator = ','.charCodeAt(0);
  while (all.includes(String.fromCodePoint(separator))) separator++;
  const mark = String.fromCodePoint(separator);
  cel.extraCost += searchCost(texts);
  return `${cel.text(texts.join(mark))}.split(${cel.text(mark)})`;
}

function searchCost(texts: readonly string[]): number {
  return texts.join('').length / 2 + 2 * texts.length;
}

/** Whether a value, as text, is an integer that is greater (`>`) or less (`<`) than another. */
export function comparesTo(cel: CelWriter, value: string, operator: '>' | '<', bound: string): string {
  const isWhole = `${value}>-1e19 && ${value}<1e19 && (${value}>=1e16 || ${value}<=-1e16 || double(int(${value}))==${value})`;
  const isDigits = `${isScalar(value)} && size(string(${value}))<=20 && string(${value}).matches("^-?[0-9]{1,19}$")`;
  // Quantities are exact past the range of an int.
  return `((type(${value})==double ? ${isWhole} : ${isDigits}) && quantity(string(${value})).compareTo(quantity(${cel.text(bound)}))${operator}0)`;
}

/** A rule's own value as CEL. Values of one structure share their code. */
export function constant(cel: CelWriter, value: Json): string {
  const part = (child: Json): string => `dyn(${constant(cel, child)})`;
  if (value === null) return 'null';
  if (Array.isArray(value)) return `[${value.map(part).join()}]`;
  if (isMap(value))
    return `{${Object.entries(value)
      .map(([key, child]) => `${cel.text(key)}:${part(child)}`)
      .join()}}`;
  const text = cel.text(String(value));
  cel.extraCost += String(value).length / 10;
  if (typeof value === 'string') return text;
  return `${typeof value === 'boolean' ? 'bool' : numberType(value)}(${text})`;
}

function numberType(value: number | bigint): 'int' | 'double' {
  return /^-?\d+$/.test(String(value)) && isInt64(BigInt(String(value))) ? 'int' : 'double';
}

/** Whether a constant holds a number past 2^53. A policy's patch would turn such an integer into a string. */
export function holdsLargeNumber(value: Json): boolean {
  if (typeof value === 'object') return Object.values(value ?? {}).some(holdsLargeNumber);
  return typeof value !== 'string' && Math.abs(Number(value)) > Number.MAX_SAFE_INTEGER;
}

/** The longest text of a list or map that a policy copies. */
const MAX_COPIED_LENGTH = 4000;

/** Whether a policy's patch is sure to write a value of the object as it is. */
export function isCopiedExactly(cel: CelWriter, value: string): string {
  cel.extraCost += MAX_COPIED_LENGTH;
  const isSafe = `size(t)<=${MAX_COPIED_LENGTH} && !t.matches("[[ :-][0-9]{16,}[],}]")`;
  return `(type(${value})==string || ${bind('t', `"%s".format([[${value}]])`, isSafe)})`;
}

/**
 * Whether a value is a constant or, with `includes`, has all the constant's keys and values at any depth.
 * A double is never taken for a large integer, which CEL would round.
 */
export function matchesConstant(
  cel: CelWriter,
  value: string,
  wanted: Json,
  how: 'equals' | 'includes',
): string {
  if (wanted === null) return how === 'equals' ? `${value}==null` : 'true';
  if (typeof wanted !== 'object')
    return allOf([hasTypeOf(value, wanted), `${value}==${constant(cel, wanted)}`]);
  const isList = Array.isArray(wanted);
  const parts = Object.entries(wanted).map(([key, part]) => {
    const step = isList ? key : cel.text(key);
    const matches = matchesConstant(cel, `${value}[${step}]`, part, how);
    return isList || matches === 'true' ? matches : `${step} in ${value} && ${matches}`;
  });
  const hasSize = isList || how === 'equals' ? `size(${value})==${parts.length}` : 'true';
  return allOf([`type(${value})==${isList ? 'list' : 'map'}`, hasSize, ...parts]);
}

/** Whether a value has the type of a scalar. A small number may be written as an integer or as a double. */
function hasTypeOf(value: string, scalar: string | boolean | number | bigint): string {
  if (typeof scalar === 'string') return `type(${value})==string`;
  if (typeof scalar === 'boolean') return `type(${value})==bool`;
  const types = holdsLargeNumber(scalar) ? [numberType(scalar)] : ['int', 'double'];
  return anyOf(types.map((type) => `type(${value})==${type}`));
}

/**
 * Whether Kubernetes would store two values differently. Each is in a list of its own, since a comparison costs by
 * the size of its operands. CEL rounds an integer to compare it with a double, so two that hold a double past 2^53
 * count as different unless their texts are the same; so do any whose texts are longer than `maxLength`.
 */
export function differ(cel: CelWriter, left: string, right: string, maxLength = 200): string {
  cel.extraCost += maxLength;
  const mayBeRounded = `size(t[0])>${maxLength} || size(t[1])>${maxLength} || t.exists(x, x.matches("[0-9]{16}[.]"))`;
  const byText = bind('t', 'd.map(x, "%s".format([x]))', `[t[0]]!=[t[1]] && (${mayBeRounded})`);
  const mayHoldNumber = 'type(d[0][0])!=string && d[0][0]!=null';
  return bind('d', `[[dyn(${left})],[dyn(${right})]]`, anyOf(['d[0]!=d[1]', allOf([mayHoldNumber, byText])]));
}
