import { EVERY_ELEMENT, type Path } from '../../base/paths.js';
import {
  EPHEMERAL_CONTAINERS,
  isInEphemeralContainer,
  NON_EPHEMERAL_FIELDS,
  SIDECAR_ONLY_FIELDS,
  SUBPATH_FIELDS,
} from '../../kubernetes/pods.js';
import type { SettingsReader } from './rule-type.js';
import { fieldTest, type FieldTest } from './when.js';

/**
 * Reads an entry once for each list of containers, if its `field` starts with `$container`, and otherwise just once. The
 * entry is kept from the containers that Kubernetes forbids to have that field.
 */
export function readPerContainerList<Entry extends { field: Path; when: readonly FieldTest[] }>(
  fieldText: string,
  at: Path,
  reader: SettingsReader,
  read: (reader: SettingsReader) => Entry,
): Entry[] {
  const { pod } = reader;
  const readers = reader.perContainerList(fieldText);
  return readers.map(read).flatMap((entry) => {
    if (pod?.length === 0 && isForbiddenIfEphemeral(entry.field)) {
      if (readers.length === 1)
        reader.warn(at, 'Kubernetes lets no ephemeral container have this, so the entry does nothing');
      return [];
    }
    const [list, , key] = entry.field.slice((pod ?? []).length + 1);
    const needsSidecar = readers.length > 1 && list === 'initContainers' && isAmong(SIDECAR_ONLY_FIELDS, key);
    if (!pod || !needsSidecar) return [entry];
    const isSidecar = fieldTest([...pod, 'spec', list, EVERY_ELEMENT, 'restartPolicy'], 'In', ['Always']);
    return [{ ...entry, when: [...entry.when, isSidecar] }];
  });
}

function isForbiddenIfEphemeral(field: Path): boolean {
  const [key, , keyOfElement] = field.slice(EPHEMERAL_CONTAINERS.length + 1);
  return (
    isInEphemeralContainer(field) &&
    (isAmong(NON_EPHEMERAL_FIELDS, key) || (key === 'volumeMounts' && isAmong(SUBPATH_FIELDS, keyOfElement)))
  );
}

function isAmong(keys: readonly string[], step: unknown): boolean {
  return keys.some((key) => key === step);
}
