import { useEffect } from 'preact/hooks';
import type { View } from './api.js';
import type { useView } from './live.js';
import { TaskLinks } from './marks.js';
import { Empty, Message, Pending } from './notices.js';

/** A sign of life changes no stamp, since every view would be read again for it. */
const REFRESH_MS = 1000;

const STATES = { working: ['active', 'working'], idle: ['idle', 'idle'], held_up: ['stopped', 'held up'] } as const;

function Row({ name, agent, labels, state, task, why, silent_seconds }: View<'workers'>['workers'][number]) {
  const [tone, word] = STATES[state];
  return (
    <li class="row worker">
      <div class="what">
        <bdi class="title">{name}</bdi>
        {labels.map((label) => (
          <span class="tag">{label}</span>
        ))}
        <p class="facts">{agent}</p>
      </div>
      <span class={`status ${tone}`}>{word}</span>
      <div>
        {task ? (
          <>
            <TaskLinks tasks={[task]} />
            <p class="facts">
              <span class="id">{task.id}</span>
              <span>{task.step_id ?? 'promotion'}</span>
            </p>
          </>
        ) : (
          <Message text={why ?? ''} />
        )}
      </div>
      <span class="seen muted">seen {Math.floor(silent_seconds)} s ago</span>
    </li>
  );
}

export function Workers({ data, fault, refresh }: ReturnType<typeof useView<'workers'>>) {
  useEffect(() => {
    const timer = setInterval(() => void (document.hidden || refresh()), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <>
      <header class="heading">
        <h1>Workers</h1>
      </header>
      {!data ? (
        <Pending fault={fault} />
      ) : data.workers.length === 0 ? (
        <Empty title="No worker is running">
          Make a checkout one with <code>owl run --watch --agent claude</code>.
        </Empty>
      ) : (
        <ul class="panel">
          {data.workers.map((worker) => (
            <Row {...worker} />
          ))}
        </ul>
      )}
    </>
  );
}
