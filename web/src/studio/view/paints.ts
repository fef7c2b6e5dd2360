import { Color, type Material, type Texture, Vector2, Vector4 } from "three";
import type { Stage } from "../../scene/stage";
import { terrainMaterial } from "../../scene/terrain-material";
import { deepestCut, type Overview } from "../world/overview";
import source from "./paint.glsl";

/** The studio's two looks for the ground, either of which can carry an overlay. */
export class Paints {
  readonly uniforms;
  readonly natural: Material;
  /** Tinted by height, with contours. */
  readonly chart: Material;

  constructor({ daylight, markings }: Stage, overview: Overview) {
    const uniforms = {
      normalsMap: { value: overview.normals },
      normalsTransform: { value: overview.transform },
      normalsStride: { value: overview.stride },
      uncarved: { value: false },
      heightRange: { value: new Vector2() },
      contourStep: { value: 10 },
      steepening: { value: 1 },
      overlay: { value: 0 },
      overlayMap: { value: null as Texture | null },
      overlayTransform: { value: new Vector4() },
      overlayColours: { value: [new Color(), new Color(), new Color()] },
      deepestCut: { value: deepestCut },
    };
    this.uniforms = uniforms;
    this.natural = terrainMaterial(daylight, markings, { source, uniforms });
    this.chart = terrainMaterial(daylight, markings, { source: `#define CHART\n${source}`, uniforms });
  }
}
