import type { View } from './api.js';
import { Artifact } from './artifact.js';
import { Diff } from './diff.js';
import { Gates } from './gates.js';
import { History } from './history.js';
import { useView } from './live.js';
import { count, Progress, Spent, Status, TaskLinks } from './marks.js';
import { Empty, Message, Notice, Pending } from './notices.js';
import { linkTo, numberIn, type Query } from './route.js';
import { TaskRows } from './task-rows.js';

function Heading({ task, parent, depends_on, claim, action, spent, budget }: View<'dossier'>) {
  const waiting = Object.entries(task.at).find(([, status]) => status === 'stopped' || status === 'awaiting_approval');
  return (
    <header>
      <h1>{task.title}</h1>
      <p class="facts">
        <Status of={task.status} />
        {task.archived_at && <span>archived</span>}
        <span class="id">{task.id}</span>
        <a href={linkTo(['workflows', task.workflow])}>{task.workflow}</a>
        <Progress {...task.progress} />
        <span>
          <Spent spent={spent} budget={budget} />
        </span>
        {claim && <span>claimed by {claim.by}</span>}
        {parent && (
          <span>
            part of <TaskLinks tasks={[parent]} />
          </span>
        )}
        {depends_on.length > 0 && (
          <span>
            depends on <TaskLinks tasks={depends_on} />
          </span>
        )}
        {task.labels.map((label) => (
          <a class="tag" href={linkTo(['tasks'], { label })}>
            {label}
          </a>
        ))}
      </p>
      {task.status === 'open' && (waiting !== undefined || action.kind === 'stop_blocked') && (
        <Notice tone={waiting ? 'waiting' : 'active'}>
          <div class="line">
            <span class="grow">
              <Message text={action.why} />
            </span>
            {waiting && (
              <a class="button primary" href={linkTo(['inbox', task.id, waiting[0]])}>
                Decide
              </a>
            )}
          </div>
        </Notice>
      )}
    </header>
  );
}

function Evidence({ steps }: Pick<View<'dossier'>, 'steps'>) {
  return (
    <ol class="panel steps">
      {steps.map(({ id, title, status, attempts, note, gates }) => (
        <li key={id}>
          <div class="line">
            <span class="grow">
              <strong>{title}</strong>{' '}
              <span class="muted">
                {[title !== id && id, attempts && count(attempts, 'failure'), note].filter(Boolean).join(' · ')}
              </span>
            </span>
            <Status of={status} />
          </div>
          {gates.length > 0 && <Gates gates={gates} />}
        </li>
      ))}
    </ol>
  );
}

function Changes({ task }: { task: string }) {
  const { data, fault } = useView('changes', { task });
  if (!data) return <Pending fault={fault} />;
  if (!data.diff)
    return (
      <Empty title="No code is tracked">Owl follows the code in a git repository, for workflows that work on it.</Empty>
    );
  return (
    <>
      <p class="muted">The checkout, from the task's creation to the last event that looked at it.</p>
      <Diff diff={data.diff} />
    </>
  );
}

function Children({ parent }: { parent: string }) {
  const { data, fault } = useView('overview', { parent });
  if (!data) return <Pending fault={fault} />;
  if (data.total === 0) return <Empty title="It has no children yet" />;
  return (
    <>
      <TaskRows {...data} />
      {data.total > data.tasks.length && <a href={linkTo(['tasks'], { parent })}>See all {data.total}</a>}
    </>
  );
}

export function TaskPage({
  id,
  tab = '',
  artifact,
  query,
}: {
  id: string;
  tab?: string;
  artifact?: string;
  query: Query;
}) {
  const { data, fault } = useView('dossier', { task: id });
  if (!data) return <Pending fault={fault} />;
  const { task, artifacts } = data;
  const tabs = {
    '': 'Diagram',
    artifacts: 'Artifacts',
    evidence: 'Evidence',
    changes: 'Changes',
    ...(task.kind === 'composite_task' && { children: 'Children' }),
  };
  const shown = artifacts.find(({ key }) => key === artifact) ?? artifacts[0];

  function content(dossier: View<'dossier'>) {
    if (tab === 'evidence') return <Evidence steps={dossier.steps} />;
    if (tab === 'changes') return <Changes task={task.id} />;
    if (tab === 'children') return <Children parent={task.id} />;
    if (tab !== 'artifacts') return <History id={id} at={numberIn(query.at)} present={dossier.steps} />;
    if (!shown) return <Empty title="Nothing has been written yet">Each step's documents appear here.</Empty>;
    return (
      <div class="shelf">
        <nav aria-label="Artifacts">
          {artifacts.map(({ key }) => (
            <a href={linkTo(['tasks', id, 'artifacts', key])} aria-current={key === shown.key ? 'true' : undefined}>
              {key}
            </a>
          ))}
        </nav>
        <Artifact key={shown.key} artifact={shown} />
      </div>
    );
  }

  return (
    <>
      <Heading {...data} />
      <nav class="tabs" aria-label="Task">
        {Object.entries(tabs).map(([name, label]) => (
          <a href={linkTo(['tasks', id, name].filter(Boolean))} aria-current={name === tab ? 'true' : undefined}>
            {label} {name === 'artifacts' && <span class="count">{artifacts.length}</span>}
          </a>
        ))}
      </nav>
      {content(data)}
    </>
  );
}
