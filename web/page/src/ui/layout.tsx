// Parts that only show things.

import type { ComponentChildren } from "preact";
import { showPopup } from "../store/notices";
import { isRetryable, type Query, reasonsOf, refetches } from "../store/service";

export interface WithChildren {
  children?: ComponentChildren;
}

export const Card = ({ title, children }: WithChildren & { title: string }) => (
  <section class="card">
    <h2>{title}</h2>
    {children}
  </section>
);

export const Disclosure = ({
  title,
  isOpen,
  children,
}: WithChildren & { title: string; isOpen?: boolean }) => (
  <details class="fold" open={isOpen}>
    <summary>{title}</summary>
    <div class="stack">{children}</div>
  </details>
);

export const Note = ({ children }: WithChildren) =>
  children ? <p class="note">{children}</p> : null;

export const Warnings = ({ texts }: { texts: (string | null | undefined | false)[] }) => (
  <>{texts.map((text) => text && <p class="warning">{text}</p>)}</>
);

export const Notes = ({ texts }: { texts: string[] }) =>
  texts.length ? (
    <ul class="notes">
      {texts.map((text) => (
        <li>{text}</li>
      ))}
    </ul>
  ) : null;

export const Errors = ({ texts }: { texts: string[] }) =>
  texts.length ? (
    <div class="problem" role="alert">
      {texts.map((text) => (
        <p>{text}</p>
      ))}
    </div>
  ) : null;

export const ErrorMessage = ({ error }: { error: unknown }) => (
  <Errors texts={error === undefined ? [] : reasonsOf(error)} />
);

export const Loading = () => (
  <p class="loading" role="status">
    Loading…
  </p>
);

/** Stands in for a view while its query is loading, or has failed. */
export function QueryFallback({ query: { error } }: { query: Pick<Query<unknown>, "error"> }) {
  if (error === undefined) return <Loading />;
  return (
    <Card title="This could not be opened">
      <ErrorMessage error={error} />
      {isRetryable(error) && (
        <button type="button" class="quiet" onClick={() => refetches.value++}>
          Try again
        </button>
      )}
    </Card>
  );
}

export type Pair = [name: string, value: ComponentChildren];

export const Pairs = ({ kind, pairs }: { kind: string; pairs: Pair[] }) =>
  pairs.length ? (
    <dl class={kind}>
      {pairs.map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  ) : null;

/** A table cell's text. If a note governs it, a tap gives the note. */
export function NotedText({
  name,
  text,
  note,
}: {
  name: string;
  text: string;
  note: string | null;
}) {
  if (!note) return <>{text || "—"}</>;
  const show = () => showPopup(`${name}: ${text || "—"}`, <p>{note}</p>);
  return (
    <button type="button" class="mark" title={note} onClick={show}>
      {text || "—"}
    </button>
  );
}

interface TableProps {
  title: string;
  heads: string[];
  /** Each row's first cell heads it. */
  rows: ComponentChildren[][];
}

export const Table = ({ title, heads, rows }: TableProps) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
  <section class="scroller" aria-label={title} tabIndex={0}>
    <table>
      <thead>
        <tr>
          {heads.map((head) => (
            <th scope="col">{head}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([first, ...others]) => (
          <tr>
            <th scope="row">{first}</th>
            {others.map((cell) => (
              <td>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  </section>
);
