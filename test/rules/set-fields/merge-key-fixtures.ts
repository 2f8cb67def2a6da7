export const mount = (name, mountPath, more) => ({ name, mountPath, ...more });
export const device = (name, devicePath) => ({ name, devicePath });
export const setting = (...fields) => ({ setFields: { fields } });
