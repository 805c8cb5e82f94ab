// The editor's list of the user's texts and of the examples. Moving through it opens nothing; a click or Enter does.

import { byId, create } from "./dom.ts";
import * as texts from "./texts.ts";
import type { StoredText } from "./texts.ts";

export interface Example {
  title: string;
  text: string;
}

interface Actions {
  openExample(text: string): void;
  openStored(stored: StoredText): void;
  remove(stored: StoredText): void;
}

const dialog = byId("menu", HTMLDialogElement);

export class Menu {
  constructor(
    examples: Example[],
    private readonly actions: Actions,
  ) {
    const rows = examples.map(({ title, text }) =>
      create(
        "li",
        {},
        choice(() => actions.openExample(text), title),
      ),
    );
    byId("examples", HTMLElement).append(...rows);

    const button = byId("open", HTMLButtonElement);
    button.onclick = () => {
      dialog.showModal();
      this.refresh();
    };
    button.onkeydown = (event) => {
      if (event.key !== "ArrowDown") return;
      event.preventDefault();
      button.click();
    };
    dialog.onkeydown = moveWithArrows;
    byId("close", HTMLButtonElement).onclick = () => dialog.close();
  }

  /** Lists the texts as they are now, if the menu is showing. */
  refresh(): void {
    if (!dialog.open) return;
    byId("texts", HTMLElement).replaceChildren(...texts.list().map((stored) => this.#row(stored)));
    choices()[0]?.focus();
  }

  #row(stored: StoredText): HTMLElement {
    const name = texts.nameOf(stored.text);
    const details = `${dateOf(stored)}, ${stored.text.length.toLocaleString()} characters`;
    const open = choice(() => this.actions.openStored(stored), name, create("small", {}, details));

    const remove = create("button", { ariaLabel: `Delete ${name}` }, "Delete");
    remove.onclick = () => {
      if (!confirm(`Delete “${name}” (${details}) for good?`)) return;
      this.actions.remove(stored);
      this.refresh();
    };
    return create("li", {}, open, remove);
  }
}

function dateOf({ changed }: StoredText): string {
  if (changed === undefined) return "No date";
  return new Date(changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** A button that closes the menu and opens a text. */
function choice(open: () => void, ...label: (Node | string)[]): HTMLButtonElement {
  const button = create("button", { className: "choice" }, ...label);
  button.onclick = () => {
    dialog.close();
    open();
  };
  return button;
}

const choices = () => [...dialog.querySelectorAll<HTMLElement>(".choice")];

function moveWithArrows(event: KeyboardEvent): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  const all = choices();
  const current = all.findIndex((button) => button.parentElement?.contains(document.activeElement));
  const step = event.key === "ArrowDown" ? 1 : -1;
  all[current + step]?.focus();
}
