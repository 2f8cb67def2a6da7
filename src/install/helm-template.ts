import { randomUUID } from 'node:crypto';
import type { KubernetesObject } from '@kubernetes/client-node';
import { toYaml } from '../yaml/output.js';

/** Stands for the release's namespace in any template. Like a template's own marks, no input can hold it. */
export const RELEASE_NAMESPACE = `@${randomUUID()}-namespace@`;

/** Hands out stand-ins for Helm expressions, and prints objects that hold them as a template. */
export class HelmTemplate {
  // No rules file can hold this mark, and YAML quotes any text that starts with it.
  readonly #placeholderPrefix = `@${randomUUID()}`;
  readonly #expressions: string[] = [];

  /** Stands for a value of any type. Inside a longer text, it must be a number. */
  value(expression: string): never {
    // It is text until Helm renders it. `never` fits a field of any type, and lets no code look inside it.
    return this.#addPlaceholder('value', expression) as never;
  }

  /** Stands for the entries of a map, as labels or annotations: `--set a=1` gives the text "1". */
  entries(expression: string): Record<string, string> {
    return { [this.#addPlaceholder('entries', expression)]: '' };
  }

  /** Stands for an element of a list of texts, which is there only if a condition holds. */
  elementIf(condition: string, text: string): string {
    return this.#addPlaceholder('element', helmIf(condition, `- ${JSON.stringify(text)}\n`).trimEnd());
  }

  /** Any other `{{` in the objects stays text. */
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

/** A value as an operand in a Helm expression. */
export function helmLiteral(value: string | boolean | object): string {
  const json = JSON.stringify(value);
  return typeof value === 'object' ? `(fromJson \`${json}\`)` : json;
}

/** A template that prints nothing unless a Helm condition holds. */
export function helmIf(condition: string, template: string): string {
  return `{{- if ${condition} }}\n${template}{{- end }}\n`;
}
