import { roundStep } from "../format";
import { oneAtATime, watch } from "../signal";
import { isSettled, store } from "../store";
import { fetchFailed, get, Refusal } from "./api";
import type { Flood } from "./protocol";

/** Metres: the slider's end, and the most that can be typed. */
export const [usualRise, highestRise] = [10, 1000];

const isCovered = () => store.rise.value <= (store.flood.value?.max_rise ?? 0);

/** Only this asks for a flood, so an edit never waits for one. */
export function setRise(metres: number): void {
  store.rise.value = Math.min(highestRise, Math.max(0, metres));
  if (!isCovered()) store.flooding.value = true;
}

export const isWet = ({ rise }: { rise: number | null }) => rise !== null && rise <= store.rise.value;

/** Fetches the flood when it is asked for, and drops it with its world. */
export function followFlood(): void {
  watch([store.world], () => {
    if (store.flood.value?.world !== store.world.value?.revision) store.flood.value = undefined;
  });
  const fetchFlood = async () => {
    while (store.flooding.value && isSettled()) {
      const rise = store.rise.value;
      const max_rise = rise <= usualRise ? usualRise : Math.min(highestRise, roundStep(2.5 * rise));
      const flood = await get<Flood>("flood", { max_rise });
      const current = flood.world === store.world.value?.revision;
      if (current) store.flood.value = flood;
      store.flooding.value = current && !isCovered();
    }
  };
  const failed = (error: Error) => {
    store.flooding.value = false;
    // An edit has overtaken it.
    if (!(error instanceof Refusal && error.status === 409)) fetchFailed(error);
  };
  watch([store.flooding, store.status, store.world, store.recipe, store.sending], oneAtATime(fetchFlood, failed));
}
