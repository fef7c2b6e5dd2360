import { complain } from "../store";

const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
/** The number of the planet's patch, or of the made hex, that this page shows, if it is of one. */
export const patch = new URLSearchParams(location.search).get("patch") ?? undefined;

/** A call that failed. The status is 0 if the server did not answer. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

type Query = Record<string, string | number | undefined>;

async function call(name: string, query: Query, options: RequestInit = {}): Promise<Response> {
  const given = Object.entries({ ...query, patch }).filter(([, value]) => value !== undefined);
  const search = given.map(([key, value]) => `${key}=${encodeURIComponent(String(value))}`).join("&");
  const headers = { Authorization: `Bearer ${encodeURIComponent(token)}`, "Content-Type": "application/json" };
  const answer = await fetch(`/api/${name}${search && "?"}${search}`, { ...options, headers }).catch(() => {
    throw new Refusal("Headwater is not answering.", 0);
  });
  if (answer.ok) return answer;
  const { error = answer.statusText } = await answer.json().catch(() => ({}));
  throw new Refusal(error, answer.status);
}

export async function get<T>(name: string, query: Query = {}): Promise<T> {
  return (await call(name, query)).json();
}

export async function getBytes(name: string, query: Query = {}): Promise<ArrayBuffer> {
  return (await call(name, query)).arrayBuffer();
}

export async function post<T>(name: string, body: object = {}): Promise<T> {
  return (await call(name, {}, { method: "POST", body: JSON.stringify(body) })).json();
}

/** For a fetch that follows the state. An outage has its own banner, and a 404 means that a newer state is coming. */
export function fetchFailed(error: Error): void {
  if (!(error instanceof Refusal && [0, 401, 404].includes(error.status))) complain(error.message);
}
