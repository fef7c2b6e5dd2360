import type { Operation, Path, Values } from "./protocol";

export const set = (path: Path, value: unknown): Operation => ({ op: "set", path, value });
export const append = (path: Path, value: unknown): Operation => ({ op: "append", path, value });
export const insert = (path: Path, value: unknown): Operation => ({ op: "insert", path, value });
export const remove = (path: Path): Operation => ({ op: "remove", path });

/** Sets a key, or goes back to its default. */
export const setOrRemove = (path: Path, value: unknown) => (value === undefined ? remove(path) : set(path, value));

function appliedAt(node: unknown, [key, ...rest]: Path, operation: Operation): unknown {
  const { op, value } = operation;
  if (key === undefined) return op === "append" ? [...((node as unknown[]) ?? []), value] : value;
  const last = rest.length === 0;
  if (Array.isArray(node)) {
    const [list, index] = [[...node], Number(key)];
    if (last && op === "insert") list.splice(index, 0, value);
    else if (last && op === "remove") list.splice(index, 1);
    else list[index] = appliedAt(list[index], rest, operation);
    return list;
  }
  const table = { ...(node as Record<string, unknown>) };
  if (last && op === "remove") delete table[key];
  else table[key] = appliedAt(table[key], rest, operation);
  return table;
}

/** What the server will make of an operation, so that the page need not wait to show it. */
export function applied(values: Values, operation: Operation): Values {
  return appliedAt(values, operation.path, operation) as Values;
}
