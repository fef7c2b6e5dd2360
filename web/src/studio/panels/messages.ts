import { editor } from "../link/editor";
import { watch } from "../signal";
import { store } from "../store";
import { conflictDialog } from "./conflict-dialog";
import { button, type Child, el, fill, refiller } from "./dom";

const toastMilliseconds = 6000;

const banner = (title: string, words: string, action?: Child) =>
  el("div", { className: "banner", role: "alert" }, el("div", {}, el("b", {}, title), el("p", {}, words)), action);

/** The edits died with the server, but this page still has their text. */
function rescueLink(): Child {
  const [status, recipe] = [store.status.value, store.recipe.value];
  if (!status?.unsaved || !recipe) return;
  const href = URL.createObjectURL(new Blob([recipe.text], { type: "application/toml" }));
  return el("a", { href, download: status.name }, "Download the unsaved recipe");
}

/** Banners for what stays wrong, and a toast for what has just happened. */
export function messages(): HTMLElement {
  const [banners, toast, dialog] = [el("div"), el("div", { ariaLive: "polite" }), conflictDialog()];
  const refill = refiller(banners);
  watch([store.status, store.outage], () => {
    const outage = store.outage.value;
    const { error, conflict, can_undo, planet, hexes } = store.status.value ?? {};
    const world = hexes ? store.status.value?.hex_map : store.status.value?.[planet ? "globe" : "world"];
    const undo = can_undo && button("Undo", () => editor.send("undo"));
    const title = world ? "This cannot be baked. The view stays as it last was." : "This cannot be opened.";
    const compare = button("Compare", () => dialog.showModal());
    refill([outage, error, conflict, can_undo, Boolean(world)], () =>
      outage
        ? [banner("Not connected", outage, rescueLink())]
        : [
            error && banner(title, error, undo),
            conflict && banner("The recipe was changed outside", "Choose a version before you save.", compare),
          ],
    );
  });
  let timer: ReturnType<typeof setTimeout>;
  watch([store.toast], () => {
    const { text, bad } = store.toast.value ?? {};
    fill(toast, text && el("div", bad ? "toast bad" : "toast", text));
    clearTimeout(timer);
    timer = setTimeout(() => fill(toast), toastMilliseconds + 30 * (text?.length ?? 0));
  });
  return el("div", "messages", banners, toast, dialog);
}
