import { coalesceCalls } from '../../base/coalesce-calls.js';

/** Applies `coalesceCalls` per name: callers that want the same name share one read, started after they asked. */
export function coalesceCallsByName<Value>(
  read: (name: string) => Promise<Value>,
): (name: string) => Promise<Value> {
  const tasks = new Map<string, { run: () => Promise<Value>; callers: number }>();
  return async (name) => {
    const task = tasks.get(name) ?? { run: coalesceCalls(() => read(name), 0), callers: 0 };
    tasks.set(name, task);
    task.callers++;
    try {
      return await task.run();
    } finally {
      if (--task.callers === 0) tasks.delete(name);
    }
  };
}
