import { values } from "../edit/selection";
import { oneAtATime, Signal, watch } from "../signal";
import { store } from "../store";
import { fetchFailed, get, post } from "./api";
import type { BedReport, StoredBed } from "./protocol";

/** The list waits for this long a pause, so that it is not read at each step of a drag. */
const pauseMilliseconds = 400;

/** What a call would do to the heightmap, or why it would be refused. */
export interface Preview {
  request: object;
  report?: BedReport;
  refusal?: string;
}

export async function previewOf(call: "terraform" | "revert", request: object): Promise<Preview> {
  try {
    return { request, report: await post<BedReport>(call, request) };
  } catch (error) {
    return { request, refusal: (error as Error).message };
  }
}

/** Of the bed that is drawn. It lags behind an edit. */
export const bedPreview = new Signal<Preview | undefined>(undefined);
/** Why the stored beds cannot be listed. */
export const bedsProblem = new Signal("");

/** Keeps the list of stored beds up to date, and the report on the selected one. */
export function followBeds(): void {
  const revision = () => store.recipe.value?.revision;
  let listed: number | undefined;
  const list = async () => {
    if (listed === revision()) return;
    listed = revision();
    store.beds.value = values().terrain?.file ? (await get<{ beds: StoredBed[] }>("beds")).beds : [];
    bedsProblem.value = "";
  };
  const unlisted = (error: Error) => {
    store.beds.value = [];
    bedsProblem.value = error.message;
  };
  const relist = oneAtATime(list, unlisted);
  let timer: ReturnType<typeof setTimeout>;
  watch([store.recipe], () => {
    clearTimeout(timer);
    timer = setTimeout(relist, pauseMilliseconds);
  });

  let reported: number | undefined;
  const report = async () => {
    const bed = store.bed.value;
    if (!bed) bedPreview.value = undefined;
    if (!bed || store.selection.value?.kind !== "bed") return;
    if (bed === bedPreview.value?.request && reported === revision()) return;
    reported = revision();
    bedPreview.value = await previewOf("terraform", bed);
  };
  watch([store.bed, store.selection, store.recipe], oneAtATime(report, fetchFailed));
}
