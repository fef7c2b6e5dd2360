import { oneAtATime, watch } from "../signal";
import { store } from "../store";
import { fetchFailed, get, patch, Refusal } from "./api";
import type { Report, Status } from "./protocol";

const retryMilliseconds = 2000;

function outageOf(error: unknown): string {
  if (patch && error instanceof Refusal && error.status === 404) return error.message;
  return error instanceof Refusal && error.status === 401
    ? "This address has no valid token. Open the whole address that Headwater printed in the terminal."
    : "Headwater has stopped. Start it again in the terminal, and open the address that it prints.";
}

/** Keeps the status and the checks up to date for as long as the page is open. */
export async function followStatus(): Promise<never> {
  let checked = 0;
  const fetchChecks = async () => {
    const revision = store.status.value?.checks ?? 0;
    if (revision === checked) return;
    store.report.value = revision === 0 ? undefined : await get<Report>("checks");
    checked = revision;
  };
  watch([store.status], oneAtATime(fetchChecks, fetchFailed));

  for (;;) {
    const after = store.outage.value ? undefined : store.status.value?.serial;
    const status = await get<Status>("state", { after }).catch((error) => {
      store.outage.value = outageOf(error);
    });
    if (status) {
      store.outage.value = undefined;
      store.status.value = status;
    } else {
      await new Promise((resume) => setTimeout(resume, retryMilliseconds));
    }
  }
}
