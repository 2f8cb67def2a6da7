import { escapeControlChars, unicodeEscape } from '../../base/text.js';
import { failureLines, hasFailed, warningLines } from './report.js';
import type { CaseResult, TestRun } from './run-tests.js';

/** Characters that XML cannot hold, even as character references. `escapeControlChars` handles control characters. */
const INVALID_XML_CHARACTER = /[\p{Surrogate}\ufffe\uffff]/gu;

/** Escapes any text to a single line that is safe in an XML attribute or element. */
function escapeXml(text: string): string {
  return escapeControlChars(text)
    .replace(INVALID_XML_CHARACTER, unicodeEscape)
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function countAttributes(cases: readonly CaseResult[]): string {
  return `tests="${cases.length}" failures="${cases.filter(hasFailed).length}" errors="0"`;
}

function caseElement(file: string, result: CaseResult): string[] {
  const [failure, warnings] = [failureLines(result).map(escapeXml), warningLines(result).map(escapeXml)];
  const line = result.location.slice(result.location.lastIndexOf(':') + 1);
  return [
    `    <testcase name="${escapeXml(result.name)}" classname="${escapeXml(file)}" file="${escapeXml(file)}" line="${line}">`,
    ...(hasFailed(result)
      ? [`      <failure message="${failure[0] ?? ''}">${failure.join('\n')}</failure>`]
      : []),
    ...(warnings.length > 0 ? [`      <system-err>${warnings.join('\n')}</system-err>`] : []),
    '    </testcase>',
  ];
}

/** Renders a run as JUnit XML, with a `testsuite` for each RuleTest. It is well-formed whatever text the cases hold. */
export function toJunit({ suites }: TestRun): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="kube-usher" ${countAttributes(suites.flatMap(({ cases }) => cases))}>`,
    ...suites.flatMap(({ file, cases }) => [
      `  <testsuite name="${escapeXml(file)}" ${countAttributes(cases)}>`,
      ...cases.flatMap((result) => caseElement(file, result)),
      '  </testsuite>',
    ]),
    '</testsuites>\n',
  ].join('\n');
}
