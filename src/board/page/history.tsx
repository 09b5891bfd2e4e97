import { useEffect, useRef } from 'preact/hooks';
import type { View } from './api.js';
import { useView } from './live.js';
import { Ago, Diagram } from './marks.js';
import { Message, Pending } from './notices.js';
import { linkTo, replaceWith } from './route.js';

type Entry = View<'timeline'>['events'][number];

const VERBS: Partial<Record<Entry['type'], string>> = {
  'children.changed': 'Children changed',
  'log.unreadable': 'A line of the log cannot be read',
  'step.submitted': 'handed in',
  'step.failed': 'given up',
  'step.acted': 'carried out',
};

function headline({ type, step, failed, back_to }: Entry): string {
  const verb = failed && type !== 'step.failed' ? 'failed its gate' : (VERBS[type] ?? type.replace(/^\w+\./, ''));
  const subject = step ?? (type.startsWith('task.') ? 'Task' : '');
  return `${subject} ${verb}${back_to && back_to !== step ? `, back to ${back_to}` : ''}`.trim();
}

function toneOf({ type, failed }: Entry): string {
  if (failed || type === 'step.rejected') return 'stopped';
  if (type === 'step.started') return 'active';
  return ['step.submitted', 'step.approved', 'step.acted', 'step.judged'].includes(type) ? 'done' : 'idle';
}

/** The diagram, and the events that replay on it. Without `at` it shows the present, and follows it. */
export function History({ id, at, present }: { id: string; at?: number; present: View<'dossier'>['steps'] }) {
  const { data, fault } = useView('timeline', { task: id, at });
  const list = useRef<HTMLOListElement>(null);
  const total = data?.events.length ?? 0;
  const position = Math.min(at ?? total, total);
  useEffect(() => {
    const item = list.current?.children[position - 1];
    if (list.current && item instanceof HTMLElement)
      list.current.scrollTop = item.offsetTop - list.current.clientHeight / 2;
  }, [position]);
  if (!data) return <Pending fault={fault} />;

  const linkAt = (seq: number) => linkTo(['tasks', id], { at: seq < total ? seq : undefined });
  const event = data.events[position - 1];
  const states = (data.steps ?? present).map((step) => `${step.id} is ${step.status.replace('_', ' ')}`).join(', ');
  return (
    <div class="split">
      <Diagram svg={data.diagram} alt={`The task's diagram: ${states}.`} />
      <section class="panel replay" aria-label="Replay">
        <div class="scrubber">
          <div class="line">
            <strong class="grow">
              Event {position} of {total}
            </strong>
            {position < total ? (
              <a href={linkAt(total)}>Back to the present</a>
            ) : (
              <span class="muted">Slide to replay</span>
            )}
          </div>
          <input
            type="range"
            min={1}
            max={total}
            value={position}
            aria-label="Event"
            aria-valuetext={event && `${position} of ${total}: ${headline(event)}`}
            onInput={({ currentTarget }) => replaceWith(linkAt(currentTarget.valueAsNumber))}
          />
        </div>
        <ol class="events" ref={list}>
          {data.events.map((entry, index) => (
            <li class={`${toneOf(entry)} ${index >= position ? 'later' : ''}`}>
              <a href={linkAt(index + 1)} tabIndex={-1} aria-current={index + 1 === position ? 'step' : undefined}>
                <span class="line">
                  <strong class="grow">{headline(entry)}</strong>
                  <Ago at={entry.at} />
                </span>
                {entry.remark && (
                  <span>
                    <Message text={entry.remark} />
                  </span>
                )}
                <span class="muted">
                  {entry.by} via {entry.via}
                </span>
              </a>
            </li>
          ))}
        </ol>
      </section>
    </div>
  );
}
