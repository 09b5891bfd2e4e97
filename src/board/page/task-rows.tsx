import type { State } from '../../operations/oversight/overview.js';
import type { View } from './api.js';
import { Ago, Progress, Spent, Status, TaskLinks, toneOf } from './marks.js';
import { linkTo } from './route.js';

export const STATE_NAMES: Record<State, string> = {
  waiting: 'Needs you',
  working: 'In progress',
  ready: 'Ready',
  blocked: 'Blocked',
  done: 'Done',
  abandoned: 'Abandoned',
  archived: 'Archived',
};

function Row({ task }: { task: View<'overview'>['tasks'][number] }) {
  const { id, parent, children, waits_for, claimed_by, changed_at } = task;
  const steps = Object.entries(task.at);
  return (
    <li class="row">
      <div class="what">
        <a class="title" href={linkTo(['tasks', id])}>
          {task.title}
        </a>
        {task.priority !== 0 && <span class="tag">priority {task.priority}</span>}
        {task.labels.map((label) => (
          <span class="tag">{label}</span>
        ))}
        <p class="facts">
          <span class="id">{id}</span>
          <span>{task.workflow}</span>
          {parent && !waits_for.some((other) => other.id === parent.id) && (
            <span>
              part of <TaskLinks tasks={[parent]} />
            </span>
          )}
          {children.total > 0 && (
            <a href={linkTo(['tasks'], { parent: id })}>
              {children.total - children.open} of {children.total} children finished
            </a>
          )}
          {waits_for.length > 0 && (
            <span>
              waits for <TaskLinks tasks={waits_for} />
            </span>
          )}
          {claimed_by && <span>claimed by {claimed_by}</span>}
        </p>
      </div>
      <div class="where">
        {steps.map(([step, status]) => (
          <span>
            {task.state === 'waiting' && (status === 'stopped' || status === 'awaiting_approval') ? (
              <a href={linkTo(['inbox', id, step])}>{step}</a>
            ) : (
              step
            )}{' '}
            <Status of={task.state === 'blocked' && status === 'ready' ? 'blocked' : status} />
          </span>
        ))}
        {steps.length === 0 && <Status of={task.status} />}
      </div>
      <div class="effort">
        <Progress {...task.progress} />
        <span>
          <Spent {...task} />
        </span>
      </div>
      {changed_at && <Ago at={changed_at} />}
    </li>
  );
}

export function TaskRows({ tasks, counts }: View<'overview'>) {
  return (
    <>
      {counts
        .map((group) => ({ ...group, members: tasks.filter(({ state }) => state === group.state) }))
        .filter(({ members }) => members.length > 0)
        .map(({ state, count, members }) => (
          <section key={state}>
            <h2 class={`group ${toneOf(state)}`}>
              {STATE_NAMES[state]} <span class="count">{count.toLocaleString('en')}</span>
            </h2>
            <ul class="panel">
              {members.map((task) => (
                <Row key={task.id} task={task} />
              ))}
            </ul>
          </section>
        ))}
    </>
  );
}
