import { fetchFailed, get, getBytes, post } from "../link/api";
import { oneAtATime, watch } from "../signal";
import { complain, store } from "../store";
import { atlas, type Hex, type HexMap, isSameHex } from "./records";

/** How far the hex that this page asked for has come. */
export function progress() {
  const patch = store.status.value?.patch;
  return patch && patch.number === atlas.asked.value?.number ? patch : undefined;
}

export const pageOf = (patch: number) => `/?patch=${patch}${location.hash}`;

/** The server bakes it, unless it has already, and lays it beside its made neighbours. */
export function makeHex(hex: Hex): void {
  atlas.chosen.value = hex;
  if (isSameHex(hex, atlas.asked.value?.hex) && progress()?.status === "running") return;
  post<{ number: number }>("hex", { at: hex }).then(
    ({ number }) => {
      atlas.asked.value = { number, hex };
    },
    (error: Error) => complain(error.message),
  );
}

/** A link cannot carry the token, so the file is fetched first. */
export function download([q, r]: Hex, extension: "svg" | "json"): void {
  const save = (bytes: ArrayBuffer) => {
    const href = URL.createObjectURL(new Blob([bytes]));
    Object.assign(document.createElement("a"), { href, download: `hex_${q}_${r}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  getBytes("hex-file", { q, r, name: `hex.${extension}` }).then(save, (error: Error) => complain(error.message));
}

/** Keeps the map and its made hexes up to date, and goes on to a hex once it is made. */
export function followHexMap(): void {
  let fetched = "";
  const fetchMap = async () => {
    const { hex_map, patch } = store.status.value ?? {};
    const wanted = `${hex_map} ${patch?.status === "running" ? patch.number - 1 : patch?.number}`;
    if (!hex_map || wanted === fetched) return;
    const map = await get<HexMap>("hex-map");
    if (map.revision !== atlas.map.value?.revision) atlas.asked.value = undefined;
    atlas.map.value = map;
    fetched = wanted;
  };
  watch([store.status], oneAtATime(fetchMap, fetchFailed));

  let followed = 0;
  watch([store.status, atlas.asked], () => {
    const patch = progress();
    if (patch?.status !== "done" || patch.number === followed) return;
    followed = patch.number;
    if (atlas.follows.value) location.assign(pageOf(patch.number));
  });
  watch([atlas.follows], () => sessionStorage.setItem("follows", String(atlas.follows.value)));
}
