import { randomUUID } from 'node:crypto';
import type { KubernetesObject } from '@kubernetes/client-node';
import { toYaml } from '../yaml/output.js';

/** A placeholder for the release's namespace, valid in any template. It is random, so no input can contain it. */
export const RELEASE_NAMESPACE = `@${randomUUID()}-namespace@`;

/** Creates placeholders for Helm expressions, and renders objects that contain them as a Helm template. */
export class HelmTemplate {
  // Random, so that no rules file can contain it. The leading `@` makes YAML quote a string that starts with it.
  readonly #placeholderPrefix = `@${randomUUID()}`;
  readonly #expressions: string[] = [];

  /** Returns a placeholder for a value of any type. If it is embedded in a longer string, it must be a number. */
  value(expression: string): never {
    // The placeholder is really a string. `never` is assignable to any field, and stops code from inspecting it.
    return this.#addPlaceholder('value', expression) as never;
  }

  /** Returns a placeholder for label or annotation entries. Values become strings, so `--set a=1` gives "1". */
  entries(expression: string): Record<string, string> {
    return { [this.#addPlaceholder('entries', expression)]: '' };
  }

  /** Returns a placeholder for a string in a list, which is rendered only if a Helm condition is true. */
  elementIf(condition: string, text: string): string {
    return this.#addPlaceholder('element', helmIf(condition, `- ${JSON.stringify(text)}\n`).trimEnd());
  }

  /** Prints objects as YAML, with expressions in place of placeholders. Any `{{` in the objects is escaped. */
  render(objects: readonly KubernetesObject[]): string {
    const placeholderPattern = (kind: string): string => `${this.#placeholderPrefix}-${kind}-(\\d+)@`;
    const expressionAt = (index = ''): string => this.#expressions[Number(index)] ?? '';
    return toYaml(...objects)
      .replaceAll('{{', '{{ "{{" }}')
      .replaceAll(RELEASE_NAMESPACE, '{{ .Release.Namespace }}')
      .replace(
        new RegExp(`("?)${placeholderPattern('value')}\\1`, 'g'),
        (_all, _quote, index: string) => `{{ toJson ${expressionAt(index)} }}`,
      )
      .replace(
        new RegExp(`^( *)- "${placeholderPattern('element')}"$`, 'gm'),
        (_all, indent: string, index: string) => expressionAt(index).replace(/^/gm, indent),
      )
      .replace(
        new RegExp(`^( *)"${placeholderPattern('entries')}": ""$`, 'gm'),
        (_all, indent: string, index: string) =>
          [
            `{{- range $key, $value := ${expressionAt(index)} }}`,
            '{{ toJson $key }}: {{ kindIs "string" $value | ternary $value (toJson $value) | toJson }}',
            '{{- end }}',
          ]
            .map((line) => indent + line)
            .join('\n'),
      );
  }

  #addPlaceholder(kind: string, expression: string): string {
    return `${this.#placeholderPrefix}-${kind}-${this.#expressions.push(expression) - 1}@`;
  }
}

/** Formats a value as an operand of a Helm expression. */
export function helmLiteral(value: string | boolean | object): string {
  const json = JSON.stringify(value);
  return typeof value === 'object' ? `(fromJson \`${json}\`)` : json;
}

/** Wraps a template in a Helm `if`. */
export function helmIf(condition: string, template: string): string {
  return `{{- if ${condition} }}\n${template}{{- end }}\n`;
}
