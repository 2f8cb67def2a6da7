import type { DocumentOptions, ParseOptions, ScalarTag, SchemaOptions } from 'yaml';
import { isInt64, type Json } from '../base/json.js';

// Resolves scalars as kubectl does, which follows neither YAML 1.1 nor 1.2: `yes` is true and 0755 is octal, but dates
// and 12:30 are strings.

const INTEGER = /^([-+]?)(0[xX][\da-fA-F]+|0[bB][01]+|0[oO]?[0-7]+|0|[1-9]\d*)$/;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$/;
const NOT_FINITE = /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;
const TRUE = /^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const FALSE = /^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/;

/**
 * Parses a number. Returns the text itself if it only looks like one (`0b7`, `1e999`), and NaN for `.inf` or `.nan`.
 */
function readNumber(text: string): number | bigint | string {
  if (NOT_FINITE.test(text)) return NaN;
  const digits = text.replaceAll('_', '');
  const [, sign, magnitude] = INTEGER.exec(digits) ?? [];
  if (magnitude !== undefined) {
    const exact = BigInt(magnitude.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1n : 1n);
    if (isInt64(exact)) return Number.isSafeInteger(Number(exact)) ? Number(exact) : exact;
    // kubectl reads an unsigned integer of 64 bits in any base.
    if (sign === '' && exact < 2n ** 64n) return Number(exact);
  }
  // Kubernetes also treats an integer beyond int64 as a float.
  return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text;
}

type PlainTag = Omit<ScalarTag, 'resolve'> & { test: RegExp; resolve: (text: string) => Json };

function tag(name: string, test: RegExp, resolve: (text: string) => Json): PlainTag {
  return {
    tag: `tag:yaml.org,2002:${name}`,
    default: true,
    test,
    resolve,
  };
}

const NUMBER_LIKE =
  /^(?=.{1,400}$)[-+]?(0[xX][\da-fA-F_]+|0[bBoO][0-7_]+|(\d[\d_]*(\.[\d_]*)?|\.\d[\d_]*)([eE][-+]?\d+)?|\.(inf|Inf|INF|nan|NaN|NAN))$/;

const TAGS = [
  tag('null', /^(~|null|Null|NULL)?$/, () => null),
  tag('bool', TRUE, () => true),
  tag('bool', FALSE, () => false),
  tag('int', NUMBER_LIKE, readNumber),
  tag('float', NUMBER_LIKE, readNumber),
];

/** A quick pre-check: most strings fail it, and so need not be tested against each tag. */
const MAY_BE_TYPED = /^(?:[-+.\d]|(?:~|null|y|yes|on|true|n|no|off|false)?$)/i;

/** Returns the value of a scalar that has no quotes and no tag. */
export function resolvePlainScalar(text: string): Json {
  if (!MAY_BE_TYPED.test(text)) return text;
  const found = TAGS.find(({ test }) => test.test(text));
  return found ? found.resolve(text) : text;
}

/** Options that make the YAML library read scalars as kubectl does. */
export const KUBECTL_YAML_OPTIONS: ParseOptions & DocumentOptions & SchemaOptions = {
  schema: 'failsafe',
  // The library's known tags would produce a Date or a Buffer, where kubectl has a string.
  resolveKnownTags: false,
  customTags: TAGS,
  // The library's duplicate key check is quadratic, so resolve-document.ts does its own.
  uniqueKeys: false,
  prettyErrors: false,
  logLevel: 'error',
};
