import { ask, field } from "./dialog.js";
import { toast } from "./dom.js";

/** Copies the link to the whole view. Only HTTPS and localhost have a clipboard. */
export async function share() {
  try {
    await navigator.clipboard.writeText(location.href);
    toast("The link is copied.");
  } catch {
    await ask({ title: "Link to this view", fields: [field("Link", "input", { value: location.href, readonly: true })] });
  }
}
