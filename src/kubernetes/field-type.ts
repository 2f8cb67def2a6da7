/** What the API server is sure to give admission at one path of an object. */
export interface FieldType {
  /** `scalar` is an integer or a string. `dyn` is any JSON. */
  type: 'string' | 'int' | 'bool' | 'scalar' | 'list' | 'map' | 'dyn';
  /** `optional` is absent or of its type, and `nullable` may also be null. */
  presence: 'always' | 'optional' | 'nullable';
  /** The type of a map's key, or of any element of a list. */
  child: (key?: string) => FieldType;
}

/** The type of a field of a custom kind, or of one that is newer than the table of built-in kinds. */
export const UNKNOWN_TYPE: FieldType = { type: 'dyn', presence: 'nullable', child: () => UNKNOWN_TYPE };

/** The type of a string that may be absent. */
export const STRING_TYPE: FieldType = { ...UNKNOWN_TYPE, type: 'string', presence: 'optional' };
