import { MathUtils } from "three";

/** Milliseconds. Where a whole frame takes longer, the water stands still and moves are drawn coarsely. */
const slowFrame = 70;
/** Milliseconds without a change before a coarse frame is drawn again in full. */
const rest = 600;

function isSoftware(gl: WebGL2RenderingContext): boolean {
  const name = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
  return /swiftshader|llvmpipe|software|basic render/i.test(gl.getParameter(name));
}

/** Decides when to draw and how finely, from how long frames take. Slow frames never queue up. */
export class Pacer {
  /** The times of the last full frames. The least counts, since one may have compiled a shader. */
  private costs: number[];
  private frame?: { fence: WebGLSync; startedAt: number; full: boolean };
  private changedAt = 0;
  private shown: "stale" | "coarse" | "full" = "stale";

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.costs = Array(3).fill(isSoftware(gl) ? 1000 : 0);
  }

  /** The picture on show is the finished one. */
  get current(): boolean {
    return this.shown === "full" && !(this.frame && this.slow);
  }

  get slow(): boolean {
    return Math.min(...this.costs) > slowFrame;
  }

  invalidate(): void {
    this.shown = "stale";
    this.changedAt = performance.now();
  }

  /** Calls `draw` with a share of the full resolution, if a frame is due. `busy` says that more changes are coming. */
  tick({ animated, busy }: { animated: boolean; busy: boolean }, draw: (scale: number) => void): void {
    const now = performance.now();
    if (!this.mayDraw(now)) return;
    const coarse = this.slow && this.shown === "stale";
    const refine = this.shown === "coarse" && !busy && now - this.changedAt > rest;
    if (this.shown !== "stale" && !refine && (this.slow || !animated)) return;
    draw(coarse ? MathUtils.clamp(Math.sqrt(30 / Math.min(...this.costs)), 0.35, 1) : 1);
    this.shown = coarse ? "coarse" : "full";
    if (this.frame) return;
    const fence = this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (fence) this.frame = { fence, startedAt: now, full: !coarse };
    this.gl.flush();
  }

  private mayDraw(now: number): boolean {
    const { gl, frame } = this;
    if (!frame) return true;
    const cost = now - frame.startedAt;
    // A fence is read late, and waiting for each would halve a fast card's rate.
    if (gl.getSyncParameter(frame.fence, gl.SYNC_STATUS) === gl.UNSIGNALED) return !this.slow && cost < slowFrame / 2;
    if (frame.full) this.costs = [...this.costs.slice(1), cost];
    gl.deleteSync(frame.fence);
    this.frame = undefined;
    return true;
  }
}
