export const freezing = (fields, settings, scope) => ({ ...scope, setOnce: { fields, ...settings } });
