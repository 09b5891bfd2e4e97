import { useEffect, useRef, useState } from 'preact/hooks';
import type { View } from './api.js';
import { Artifact } from './artifact.js';
import { Decision, type Outcome } from './decision.js';
import { Diff } from './diff.js';
import { Gates } from './gates.js';
import { useView } from './live.js';
import { count, literal, Status } from './marks.js';
import { Bullets, Message, Notice, Pending, Problem } from './notices.js';
import { linkTo } from './route.js';

type Waiting = NonNullable<View<'matter'>['waiting']>;

function Grounds({ why, status, waiting }: { why: string; status: string; waiting: Waiting }) {
  const { obstacle, failure, doubt, checks, outside = [] } = waiting;
  return (
    <>
      <div class={`notice ${status === 'stopped' ? 'stopped' : 'waiting'}`}>
        <strong>
          <Message text={why} />
        </strong>
        {failure && !why.includes(failure.message) && <p>{failure.message}</p>}
        <Bullets items={failure?.findings ?? doubt?.findings} />
        {obstacle && !why.includes(obstacle) && <p>{obstacle}</p>}
      </div>
      {checks.length > 0 && (
        <Notice tone="waiting">
          <strong>The config has changed these checks. Retrying or accepting takes the new command.</strong>
          <Bullets items={checks} />
        </Notice>
      )}
      {outside.length > 0 && (
        <Notice tone="waiting">
          <strong>The step changed these files outside its scope. A waiver excuses them, and not the gate.</strong>
          <Bullets items={outside} />
        </Notice>
      )}
    </>
  );
}

function Work({ gates, artifacts, earlier, code: { commit, diff, fault } }: Waiting) {
  return (
    <>
      {gates.some(({ result }) => result) && (
        <section>
          <h2>Gates</h2>
          <div class="panel padded">
            <Gates gates={gates} />
          </div>
        </section>
      )}
      {fault && <Problem fault={fault} />}
      {commit && (
        <section>
          <h2>Commit</h2>
          <div class="panel padded commit">
            <pre class="source">{literal(commit.message)}</pre>
            <details>
              <summary>{count(commit.paths.length, 'path')} to commit</summary>
              <Bullets items={commit.paths} />
            </details>
            <Bullets items={commit.left_out.map(({ path, reason }) => `${path} is left out: ${reason}`)} />
          </div>
        </section>
      )}
      {artifacts.map((artifact) => (
        <Artifact key={artifact.key} artifact={artifact} />
      ))}
      {diff && (
        <section>
          <h2>Changes</h2>
          <Diff diff={diff} />
        </section>
      )}
      {earlier.length > 0 && (
        <section>
          <h2>From earlier steps</h2>
          {earlier.map((artifact) => (
            <Artifact key={artifact.key} artifact={artifact} open={false} />
          ))}
        </section>
      )}
    </>
  );
}

export function Matter({ task, step, next }: { task: string; step: string; next?: string }) {
  const { data: latest, fault, refresh } = useView('matter', { task, step });
  // What a person is reading is never replaced unasked, or they would decide on what they have not seen.
  const held = useRef<View<'matter'> | undefined>(undefined);
  const [outcome, setOutcome] = useState<Outcome & { before: View<'matter'> }>();
  const [, redraw] = useState({});
  if (latest && (!held.current?.waiting || !latest.waiting || held.current.seen === latest.seen)) held.current = latest;
  const shown = held.current;
  const article = useRef<HTMLElement>(null);
  // The keyboard need not pass through the rest of the inbox to reach the decision.
  useEffect(() => article.current?.focus({ preventScroll: true }), [shown?.seen]);
  if (!shown || !latest) return <Pending fault={fault} />;

  const { waiting, status } = shown;
  const showLatest = () => {
    held.current = latest;
    setOutcome(undefined);
    redraw({});
    scrollTo(0, 0);
  };
  return (
    <article class="matter" ref={article} tabIndex={-1}>
      <a class="back" href={linkTo(['inbox'])}>
        ← Inbox
      </a>
      <header>
        <h1>{shown.title}</h1>
        <p class="facts">
          <Status of={latest.status} />
          <span>{shown.step_title}</span>
          <a class="id" href={linkTo(['tasks', shown.task_id])}>
            {shown.task_id}
          </a>
        </p>
      </header>
      {waiting && !outcome?.done ? (
        <>
          <Grounds why={waiting.why} status={status} waiting={waiting} />
          <Work {...waiting} />
          <Decision
            target={{ task: shown.task_id, step, seen: shown.seen }}
            choices={waiting.choices}
            fault={outcome?.fault}
            onStale={latest.seen === shown.seen ? undefined : showLatest}
            onOutcome={(result) => {
              setOutcome({ ...result, before: latest });
              void refresh();
            }}
          />
        </>
      ) : (
        <div
          tabIndex={-1}
          ref={(element) => {
            // The button that had the keyboard has gone.
            if (outcome && document.activeElement === document.body) element?.focus();
          }}
        >
          {outcome?.fault && <Problem fault={outcome.fault} />}
          <Notice tone={outcome?.done ? 'done' : 'active'}>
            <strong>{outcome?.done ?? 'This step does not wait for you any more.'}</strong>
            {outcome?.then && (
              <p>
                {outcome.then.step_id && `Next is ${outcome.then.step_id}. `}
                <Message text={outcome.then.why} />
              </p>
            )}
          </Notice>
          <p class="buttons">
            {latest.waiting && latest !== outcome?.before && (
              <button class="primary" onClick={showLatest}>
                It waits for you again
              </button>
            )}
            {next && (
              <a class="button primary" href={next}>
                Next in the inbox
              </a>
            )}
            <a class="button" href={linkTo(['tasks', shown.task_id])}>
              Open the task
            </a>
          </p>
        </div>
      )}
    </article>
  );
}
