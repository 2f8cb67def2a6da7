import { bind, celString, choose } from '../../cel/writer.js';
import { changed, LOOK_ALIKE, NOTHING, OLD, tooLarge, UNSURE, type FrozenLocation } from './cel-findings.js';

// CEL rounds an integer to compare it with a double, so values that look alike to it may be stored differently.
// Their texts tell: there a double has all its digits, and six decimals.

const TEXTS = 'v.map(x, "%s".format([[x]]))';
const SAME_TEXTS = '[t[0]]==[t[1]]';

/** For each element that a check may walk, it may search so many characters, and read the numbers in so many. */
const [SEARCHED, READ] = [500, 20];
const LARGE_DOUBLE = String.raw`\d{16}\.`;
const LARGE_NUMBER = String.raw`\d{16,19}(\.0{6})?`;
/** Also those that CEL spells in another way than an equal integer, and so would not pair up as names. */
const ODD_DOUBLE = String.raw`(\d{7}|-0)\.0{6}`;
const READ_COST = 6;

/** Both versions are searched, since a double past the range of an integer stays a double. */
function searchCost(pattern: string): number {
  return 2 * (SEARCHED / 10) * Math.ceil(pattern.length / 4);
}

function mayHold(pattern: string): string {
  return `t.exists(x, size(x)>@1*${SEARCHED} || x.matches(${celString(pattern)}))`;
}

/** Compares the values in hand as Kubernetes stores them: a double as its shortest decimal. */
export function compareExactly(location: FrozenLocation): string {
  location.cel.costPerElement += searchCost(LARGE_DOUBLE) + READ * READ_COST;
  const numbers = `t.map(x, x.findAll(${celString(LARGE_NUMBER)}).map(n, quantity(n.contains(".") ? string(double(n)) : n)))`;
  const byNumbers = bind('n', numbers, choose('n[0]==n[1]', NOTHING, changed(location)));
  const isPlain = `!${mayHold(LARGE_DOUBLE)}`;
  const tooLong = tooLarge(
    location,
    `@1*${READ}`,
    'characters, with a whole number that is written as a decimal',
  );
  const byText = choose(
    `${SAME_TEXTS} || ${isPlain}`,
    NOTHING,
    choose(`t.exists(x, size(x)>@1*${READ})`, tooLong, byNumbers),
  );
  return choose(
    LOOK_ALIKE,
    choose(`type(${OLD})==string`, NOTHING, bind('t', TEXTS, byText)),
    changed(location),
  );
}

/** Whether the values in hand are sure to be the same. It takes no loop, whatever their size. */
export const IDENTICAL = `${LOOK_ALIKE} && ${bind('t', TEXTS, SAME_TEXTS)}`;

/** `body`, if CEL's own comparison is exact for all that is in the values in hand. */
export function unlessRounded({ cel }: FrozenLocation, body: string): string {
  cel.costPerElement += searchCost(ODD_DOUBLE);
  return choose(IDENTICAL, NOTHING, choose(bind('t', TEXTS, mayHold(ODD_DOUBLE)), UNSURE, body));
}
