import type { Vector2 } from "three";
import type { Pixel } from "./lens";

const edgeInk = "#10161dcc";
/** Of what disks ask for. */
export const diskInks = { place: "#7be8c4", feature: "#c6f58a" };
/** More could not be read. */
const mostLabels = 200;

/** Draws lines, markers and labels that stand out on any ground, in CSS pixels. */
export class Pen {
  private readonly pen: CanvasRenderingContext2D;
  private size: Pixel = [0, 0];
  /** The left, middle and right of each label so far. */
  private labels: [number, number, number][] = [];

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  }

  /** Clears the canvas. */
  begin(size: Vector2): void {
    const { canvas, pen } = this;
    const { x: width, y: height } = size.clone().multiplyScalar(devicePixelRatio).round();
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineJoin = pen.lineCap = "round";
    pen.textBaseline = "middle";
    pen.font = "600 12px system-ui, sans-serif";
    this.size = [size.x, size.y];
    this.labels = [];
  }

  /** It breaks at each point that has no pixel. */
  line(pixels: readonly (Pixel | undefined)[], colour: string, width: number, dashes: number[] = []): void {
    const { pen } = this;
    let drawing = false;
    pen.beginPath();
    for (const pixel of pixels) {
      // A point beside the camera lands miles off the screen, and all the dashes to it would be worked out.
      const usable = pixel !== undefined && Math.hypot(...pixel) < 20000;
      if (usable) pen[drawing ? "lineTo" : "moveTo"](...pixel);
      drawing = usable;
    }
    pen.setLineDash(dashes);
    this.stroke("#10161d55", width + 1.5);
    this.stroke(colour, width);
    pen.setLineDash([]);
  }

  disc(pixel: Pixel | undefined, radius: number, fillStyle: string, sign = ""): void {
    if (!pixel) return;
    const { pen } = this;
    pen.beginPath();
    pen.arc(...pixel, radius, 0, 2 * Math.PI);
    this.stroke(edgeInk, 3);
    Object.assign(pen, { fillStyle }).fill();
    Object.assign(pen, { fillStyle: sign === "!" ? "#fff" : edgeInk, textAlign: "center" });
    pen.fillText(sign, pixel[0], pixel[1] + 0.5);
  }

  /** It is left out where it would cover another. */
  label(text: string, [x, y]: Pixel, fillStyle: string): void {
    const { pen, labels, size } = this;
    if (x > size[0] || y < 0 || y > size[1] || labels.length > mostLabels) return;
    const end = x + pen.measureText(text).width;
    if (end < 0 || labels.some(([left, middle, right]) => x < right && end > left && Math.abs(y - middle) < 13)) return;
    labels.push([x, y, end]);
    Object.assign(pen, { textAlign: "left", strokeStyle: edgeInk, lineWidth: 3, fillStyle });
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }

  private stroke(strokeStyle: string, lineWidth: number): void {
    Object.assign(this.pen, { strokeStyle, lineWidth }).stroke();
  }
}
