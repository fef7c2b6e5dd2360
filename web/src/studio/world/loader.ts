import { type Cell, noPlaces, type Places, type River } from "../../bake/records";
import type { Piece } from "../../scene/water";
import { fetchFailed, get, getBytes } from "../link/api";
import type { Changes, PlaceChanges } from "../link/protocol";
import { oneAtATime, watch } from "../signal";
import { store, type World } from "../store";
import type { Viewport } from "../view/viewport";

function merged(old: World["rivers"] | undefined, { names, changed }: Changes["rivers"]): World["rivers"] {
  const fresh = new Map(changed.map((item) => [item.name, item]));
  return new Map(names.map((name) => [name, (fresh.get(name) ?? old?.get(name)) as River]));
}

/** Fetches what each new world has changed, and then shows all of it at once, so that water and ground agree. */
export function followWorld(viewport: Viewport, grid: Changes["grid"]): void {
  const { ground, overview, stage } = viewport;
  let chunks = new Map<string, number>();
  let holes: Cell[] = [];
  let placesRevision = 0;

  const fetchPieces = async (latest: Map<string, number>, shifts: Changes["shifts"]) => {
    const pieces = new Map<string, Piece | undefined>();
    for (const name of chunks.keys()) {
      if (!latest.has(name)) pieces.set(name, undefined);
    }
    const queue = [...latest.keys()].filter((name) => latest.get(name) !== chunks.get(name)).values();
    const drain = async () => {
      for (const name of queue)
        pieces.set(name, await stage.water.read(await getBytes("chunk", { name }), shifts[name]));
    };
    await Promise.all([drain(), drain(), drain(), drain()]);
    return pieces;
  };

  const catchUp = async () => {
    const old = store.world.value;
    if (old && old.revision >= (store.status.value?.world ?? 0)) return;
    const changes = await get<Changes>("world", { since: old?.revision });
    // Another terrain needs another scene. The server holds every edit, so nothing is lost.
    if (JSON.stringify(changes.grid) !== JSON.stringify(grid)) return location.reload();
    const changed = old ? changes.changed : null;
    const latest = new Map(Object.entries(changes.chunks));
    const [showTiles, showOverview, pieces, { revision, disks, ...fresh }] = await Promise.all([
      ground.refetch(changed),
      overview.refetch(changed),
      fetchPieces(latest, changes.shifts),
      get<PlaceChanges>("places", { known: placesRevision }),
    ]);
    showTiles();
    showOverview();
    chunks = latest;
    holes = changes.records?.culverts.flatMap(({ hole }) => hole) ?? holes;
    const touched = stage.water.replace(pieces);
    stage.terrain.setWater(stage.water.surface, holes, touched);
    let places: Places = old?.places ?? noPlaces;
    if (revision !== placesRevision || JSON.stringify(fresh.crossings) !== JSON.stringify(places.crossings)) {
      places = { ...places, ...fresh };
      placesRevision = revision;
      stage.setPlaces(places);
    }
    store.world.value = {
      places,
      disks,
      cell: ground.cell,
      revision: changes.revision,
      heightRange: changes.height_range,
      rivers: merged(old?.rivers, changes.rivers),
    };
  };
  watch([store.status], oneAtATime(catchUp, fetchFailed));
}
