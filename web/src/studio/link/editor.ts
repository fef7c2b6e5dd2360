import { oneAtATime, Signal, watch } from "../signal";
import { complain, store, tell } from "../store";
import { fetchFailed, get, post } from "./api";
import { applied } from "./operations";
import type { Operation, Recipe } from "./protocol";

/** A drag that rests this long is sent even though that cancels the update under way. */
const restMilliseconds = 150;

interface Call {
  name: string;
  body: { operations?: Operation[]; gesture?: string; keep?: string; base?: number };
  /** Told whether the server took it. */
  done?(taken: boolean): void;
  madeAt: number;
  /** For an undo: it is sent only if this gesture made the last step. */
  cancels?: string;
}

const isRepeatable = (operations: Operation[] = []) => operations.every(({ op }) => op === "set");
const pathsOf = (operations: Operation[] = []) => JSON.stringify(operations.map(({ path }) => path));

/** Sends changes to the recipe one at a time, and shows them before the server has answered. */
class Editor {
  /** Counts the times that the recipe changed or was saved otherwise than by a gesture of this page, which ends any drag. */
  readonly interruptions = new Signal(0);
  private confirmed?: Recipe;
  private queue: Call[] = [];
  private inFlight?: Call;
  /** The gesture that made the last change to the recipe. */
  private lastGesture?: string;
  private readonly work = oneAtATime(() => this.catchUp(), fetchFailed);

  follow(): void {
    watch([store.status], this.work);
  }

  /** Edits that share a `gesture` are one step of undo. */
  edit(operations: Operation[], gesture?: string): void {
    const waiting = this.queue.at(-1)?.body;
    const repeats = isRepeatable(waiting?.operations) && pathsOf(waiting?.operations) === pathsOf(operations);
    if (gesture && waiting?.gesture === gesture && repeats) this.queue.pop();
    this.send("edit", { operations, gesture });
    if (gesture) setTimeout(this.work, restMilliseconds + 1);
  }

  send(name: "edit" | "undo" | "redo" | "save" | "resolve", body: Call["body"] = {}): void {
    if (!body.gesture) this.interruptions.value++;
    this.enqueue({ name, body, madeAt: performance.now() });
  }

  /** Writes to the heightmap, after any edits that are waiting. Says whether it did. */
  rewrite(name: "terraform" | "revert", request: object, base: number): Promise<boolean> {
    const body = { ...request, apply: true, base };
    return new Promise((done) => this.enqueue({ name, body, madeAt: performance.now(), done }));
  }

  /** Takes back all of a gesture, however much of it the server has had. */
  cancel(gesture: string): void {
    this.queue = this.queue.filter(({ body }) => body.gesture !== gesture);
    this.interruptions.value++;
    this.enqueue({ name: "undo", body: {}, madeAt: performance.now(), cancels: gesture });
  }

  private enqueue(call: Call): void {
    this.queue.push(call);
    this.show();
    this.work();
  }

  private async catchUp(): Promise<void> {
    while (this.queue.length > 0) {
      if (this.shouldHold()) return;
      await this.sendNext();
    }
    const status = store.status.value;
    if (status?.mode !== "studio") return;
    const known = this.confirmed;
    if (known && status.recipe <= known.revision && !status.conflict && known.outside_text === null) return;
    const recipe = await get<Recipe>("recipe");
    if (known && recipe.revision !== known.revision) {
      tell("The recipe was changed elsewhere, and has been reloaded.");
      this.interrupt();
    }
    this.confirmed = recipe;
    this.show();
  }

  /** Each edit cancels the update before it, so a drag that was sent at every move would never be seen to carve. */
  private shouldHold(): boolean {
    const [{ body, madeAt }] = this.queue;
    const status = store.status.value;
    const busy = !status || status.working !== null || status.recipe < (this.confirmed?.revision ?? 0);
    return busy && this.queue.length === 1 && Boolean(body.gesture) && performance.now() - madeAt < restMilliseconds;
  }

  private async sendNext(): Promise<void> {
    const call = this.queue.shift() as Call;
    this.inFlight = call;
    try {
      if (!call.cancels || call.cancels === this.lastGesture) await this.deliver(call);
      call.done?.(true);
    } catch (error) {
      complain((error as Error).message);
      call.done?.(false);
      this.interrupt();
    }
    this.inFlight = undefined;
    this.show();
  }

  private async deliver({ name, body }: Call): Promise<void> {
    const revision = this.confirmed?.revision;
    this.confirmed = await post<Recipe>(name, name === "edit" ? { ...body, base: revision } : body);
    if (this.confirmed.revision !== revision) this.lastGesture = body.gesture;
    const { kept } = this.confirmed;
    if (!kept) return;
    tell(
      body.keep === "theirs"
        ? `Loaded. Your unsaved edits are kept as ${kept}.`
        : `Saved. The other version is kept as ${kept}.`,
    );
  }

  /** Waiting edits name things by their places in a recipe that is no longer there. A Save still holds. */
  private interrupt(): void {
    for (const { done } of this.queue) done?.(false);
    this.queue = this.queue.filter(({ name }) => name === "save");
    this.interruptions.value++;
  }

  private show(): void {
    const calls = this.inFlight ? [this.inFlight, ...this.queue] : this.queue;
    const operations = calls.flatMap(({ body }) => body.operations ?? []);
    const recipe = this.confirmed;
    store.recipe.value = recipe?.values ? { ...recipe, values: operations.reduce(applied, recipe.values) } : recipe;
    store.sending.value = calls.length > 0;
  }
}

export const editor = new Editor();

/** A name for a run of edits, unlike those of any other page. */
export const newGesture = () => crypto.randomUUID();
