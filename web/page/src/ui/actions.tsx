// Buttons and forms that wait for the server, show that they do, and show its refusal.

import { useSignal } from "@preact/signals";
import { announce } from "../store/notices";
import { reasonsOf } from "../store/service";
import { Errors, Note, type WithChildren } from "./layout";

/** Ignores a second start while the first is under way. A refusal lasts until the next action. */
export function useAction() {
  const isBusy = useSignal(false);
  const problems = useSignal<string[]>([]);
  async function run(work: () => unknown) {
    if (isBusy.value) return;
    isBusy.value = true;
    problems.value = [];
    try {
      await work();
    } catch (error) {
      const reasons = reasonsOf(error);
      problems.value = reasons;
      const done = new AbortController();
      const clear = () => {
        done.abort();
        // Drawing now would reset a field before its own handler has seen the keystroke.
        setTimeout(() => {
          if (problems.value === reasons) problems.value = [];
        });
      };
      // By capture, since the click that caused the refusal may still be on its way up.
      for (const name of ["input", "click"])
        addEventListener(name, clear, { signal: done.signal, capture: true });
    } finally {
      isBusy.value = false;
    }
  }
  return { run, isBusy: isBusy.value, problems: problems.value };
}

interface ButtonProps extends WithChildren {
  onPress: () => unknown;
  kind?: "primary" | "quiet" | "plain";
  /** Its full name, where its text alone is not enough. */
  label?: string;
  isDisabled?: boolean;
}

export function Button({ onPress, kind = "quiet", label, isDisabled, children }: ButtonProps) {
  const { run, isBusy, problems } = useAction();
  return (
    <>
      <button
        type="button"
        class={kind}
        aria-label={label}
        aria-busy={isBusy}
        disabled={isDisabled}
        onClick={() => run(onPress)}
      >
        {children}
      </button>
      <Errors texts={problems} />
    </>
  );
}

/** For what cannot be undone. It asks in the page, since a frame may not open dialogs. */
export function ConfirmButton({ question, ...button }: ButtonProps & { question: string }) {
  const isAsking = useSignal(false);
  const ask = (value: boolean) => {
    isAsking.value = value;
  };
  async function confirm() {
    await button.onPress();
    ask(false);
  }
  return (
    <>
      <Button {...button} onPress={() => ask(!isAsking.value)} />
      {isAsking.value && (
        <div class="confirmation" role="alert">
          <Note>{question}</Note>
          <div class="row">
            <Button onPress={confirm}>Yes</Button>
            <Button onPress={() => ask(false)}>No</Button>
          </div>
        </div>
      )}
    </>
  );
}

interface FormProps extends WithChildren {
  submitLabel: string;
  onSubmit: () => unknown;
  kind?: "primary" | "quiet";
}

export function Form({ submitLabel, onSubmit, kind = "primary", children }: FormProps) {
  const { run, isBusy, problems } = useAction();
  function submit(event: Event) {
    event.preventDefault();
    run(onSubmit);
  }
  return (
    <form class="stack" onSubmit={submit}>
      {children}
      <button type="submit" class={kind} aria-busy={isBusy}>
        {submitLabel}
      </button>
      <Errors texts={problems} />
    </form>
  );
}

/** Plain HTTP has no clipboard API. */
function copyBySelecting(text: string) {
  const focused = document.activeElement as HTMLElement | null;
  const area = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  area.className = "unseen";
  document.body.append(area);
  area.select();
  const isCopied = document.execCommand("copy");
  area.remove();
  focused?.focus();
  return isCopied;
}

/** Safari lets a page copy only during the click, so the text may be a promise. */
export async function copy(text: string | Promise<string>) {
  const blob = Promise.resolve(text).then((ready) => new Blob([ready], { type: "text/plain" }));
  const isWritten = await navigator.clipboard
    ?.write([new ClipboardItem({ "text/plain": blob })])
    .then(
      () => true,
      () => false,
    );
  await blob;
  announce(isWritten || copyBySelecting(await text) ? "Copied." : "The browser refused to copy.");
}

/**
 * The second click of a double click, or a held Enter key, would press a button again, or press
 * whatever has moved under the pointer. Buttons that are meant for that have `data-repeats`.
 */
export function ignoreRepeatedPresses() {
  function ignore(event: Event) {
    const target = event.target as Element;
    if (!target.closest("button, a, summary") || target.closest("[data-repeats]")) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("click", (event) => event.detail > 1 && ignore(event), true);
  addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && ignore(event),
    true,
  );
}
