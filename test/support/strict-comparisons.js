// From Kubernetes 1.37, comparing a map or list of a built-in kind with a value of another type, other than null, is
// an error (apiserver's pkg/cel/common/valuesschemalesstyped.go). The tests run on older API servers, so this rewrites
// each `==` and `!=` to divide by zero in the same case, for the maps and lists of any kind.

const TOKEN = /"(?:[^"\\]|\\.)*"|\/\/.*\n|[.[{]\?|==|!=|&&|\|\||[^]/g;
const BRACKETS = { '(': ')', '[': ']', '[?': ']', '{': '}', '{?': '}' };
/** Tokens with lower precedence than a comparison. */
const SEPARATORS = ['&&', '||', '?', ':', ','];
/** A left side that is no part of an object: a literal, a list that the code makes, or a scalar function. */
const IS_CELS_OWN = /^(["\d]|(type|size|string|double|int)\(|\[.*\]$(?<!\)\[0\]))/s;

function strictComparison(left, operator, right) {
  if (right === 'null' || IS_CELS_OWN.test(left)) return left + operator + right;
  const [one, other] = ['sides[0]', 'sides[1]'];
  const isMismatch = `(type(${one})==map || type(${one})==list) && ${other}!=null && type(${other})!=type(${one})`;
  const body = `${isMismatch} ? size(sides)/0==0 : ${one}${operator}${other}`;
  return `[[dyn(${left}),dyn(${right})]].exists(sides, ${body})`;
}

/** Rewrites the tokens up to a closing bracket. */
function rewrite(tokens, closing) {
  let [done, left, operator, current] = ['', '', undefined, ''];
  const endTerm = () => {
    done += operator ? strictComparison(left.trim(), operator, current.trim()) : current;
    [operator, current] = [undefined, ''];
  };
  for (let token = tokens.next().value; token !== closing; token = tokens.next().value) {
    if (token.startsWith('//')) continue;
    if (Object.hasOwn(BRACKETS, token)) current += token + rewrite(tokens, BRACKETS[token]) + BRACKETS[token];
    else if (token === '==' || token === '!=') [left, operator, current] = [current, token, ''];
    else if (SEPARATORS.includes(token)) {
      endTerm();
      done += token;
    } else current += token;
  }
  endTerm();
  return done;
}

/** A copy of some webhook configurations or policies, with every CEL expression rewritten. */
export function withStrictComparisons(objects) {
  return JSON.parse(JSON.stringify(objects), (key, value) =>
    key === 'expression' || key === 'messageExpression' ? rewrite(value.match(TOKEN).values()) : value,
  );
}
