import { printable, unicodeEscape } from '../../base/text.js';
import { failureLines, hasFailed, warningLines } from './report.js';
import type { CaseResult, TestRun } from './run-tests.js';

/** XML has no way to write these, even as references. `printable` sees to the control characters. */
const NOT_XML = /[\p{Surrogate}\ufffe\uffff]/gu;

/** One line of any text, fit for an attribute or an element. */
function escapeXml(text: string): string {
  return printable(text)
    .replace(NOT_XML, unicodeEscape)
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function counts(cases: readonly CaseResult[]): string {
  return `tests="${cases.length}" failures="${cases.filter(hasFailed).length}" errors="0"`;
}

function caseElement(file: string, result: CaseResult): string[] {
  const [failure, warnings] = [failureLines(result).map(escapeXml), warningLines(result).map(escapeXml)];
  const line = result.place.slice(result.place.lastIndexOf(':') + 1);
  return [
    `    <testcase name="${escapeXml(result.name)}" classname="${escapeXml(file)}" file="${escapeXml(file)}" line="${line}">`,
    ...(hasFailed(result)
      ? [`      <failure message="${failure[0] ?? ''}">${failure.join('\n')}</failure>`]
      : []),
    ...(warnings.length > 0 ? [`      <system-err>${warnings.join('\n')}</system-err>`] : []),
    '    </testcase>',
  ];
}

/** A run as JUnit XML, with a `testsuite` for each RuleTest. It is well-formed whatever text the cases hold. */
export function toJunit({ suites }: TestRun): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="kube-usher" ${counts(suites.flatMap(({ cases }) => cases))}>`,
    ...suites.flatMap(({ file, cases }) => [
      `  <testsuite name="${escapeXml(file)}" ${counts(cases)}>`,
      ...cases.flatMap((result) => caseElement(file, result)),
      '  </testsuite>',
    ]),
    '</testsuites>\n',
  ].join('\n');
}
