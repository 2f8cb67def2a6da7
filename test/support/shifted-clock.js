// For `node --import`: moves this process's Date by CLOCK_SHIFT_DAYS.

const shift = Number(process.env.CLOCK_SHIFT_DAYS) * 86_400_000;
const now = (
  (real) => () =>
    real() + shift
)(Date.now);

globalThis.Date = new Proxy(Date, {
  construct: (target, args, newTarget) =>
    Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  get: (target, key) => (key === 'now' ? now : target[key]),
});
