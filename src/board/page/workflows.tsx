import { useRef } from 'preact/hooks';
import type { Problem as Finding } from '../../workflow/problem.js';
import type { View } from './api.js';
import { useView } from './live.js';
import { count, Diagram } from './marks.js';
import { Bullets, Empty, Message, Notice, Pending, Problem } from './notices.js';
import { linkTo } from './route.js';

export function WorkflowList() {
  const { data, fault } = useView('workflows', { all: true });
  if (!data) return <Pending fault={fault} />;
  const installed = data.workflows.filter((workflow) => workflow.installed);
  const others = data.workflows.filter((workflow) => !workflow.installed).map(({ id }) => id);
  return (
    <>
      <header class="heading">
        <h1>Workflows</h1>
      </header>
      {installed.length === 0 && (
        <Empty title="The project has no workflow">
          Write one with <code>owl workflow new</code>.
        </Empty>
      )}
      <div class="cards">
        {installed.map(({ id, title, description, error, enabled, default: isDefault }) => (
          <a class="panel padded" key={id} href={linkTo(['workflows', id])}>
            <span class="line">
              <strong class="grow">{title ?? id}</strong>
              {isDefault && <span class="tag">default</span>}
              {!enabled && <span class="tag">not enabled</span>}
              {error && <span class="status stopped">invalid</span>}
            </span>
            <span class="id">{id}</span>
            <p>{description ?? error}</p>
          </a>
        ))}
      </div>
      {others.length > 0 && (
        <p class="muted">
          <code>owl workflow add</code> installs more: {others.join(', ')}.
        </p>
      )}
    </>
  );
}

function Findings({ model, fault }: View<'workflow'>) {
  const findings = (fault?.details.errors ?? []) as (Finding & { trace?: string[] })[];
  if (model)
    return (
      <Notice tone={model.complete ? 'done' : 'waiting'}>
        <strong>
          {model.complete ? 'The checker found no fault.' : 'No fault was found, but some checks were not made.'}
        </strong>
        <p>
          It explored {count(model.states, 'state')} for steps that never run, tasks that cannot finish, and unbounded
          loops.
        </p>
        <Bullets items={model.unchecked} />
      </Notice>
    );
  if (findings.length === 0) return <Problem fault={fault} />;
  return (
    <>
      {findings.map(({ line, code, message, trace }) => (
        <Notice tone="stopped">
          <strong>
            Line {line}: <Message text={message} />
          </strong>
          <p class="id">{code}</p>
          <Bullets items={trace} />
        </Notice>
      ))}
    </>
  );
}

export function WorkflowPage({ id, states }: { id: string; states: boolean }) {
  const { data, fault } = useView('workflow', { workflow: id, states });
  // A file that is half typed cannot be drawn, and its author still wants the picture.
  const drawn = useRef<string | undefined>(undefined);
  drawn.current = data?.diagram ?? drawn.current;
  if (!data) return <Pending fault={fault} />;
  return (
    <>
      <header>
        <h1>{id}</h1>
        <p class="facts">
          <span class="id">.owl/{data.source}</span>
          <span>redrawn as you save</span>
          <a href={linkTo(['tasks'], { workflow: id })}>Its tasks</a>
        </p>
      </header>
      <nav class="tabs" aria-label="Diagram">
        <a href={linkTo(['workflows', id])} aria-current={states ? undefined : 'true'}>
          Steps
        </a>
        <a href={linkTo(['workflows', id], { states: 1 })} aria-current={states ? 'true' : undefined}>
          Statechart
        </a>
      </nav>
      <div class={states ? 'stacked' : 'split'}>
        {drawn.current ? (
          <Diagram svg={drawn.current} alt={`The diagram of ${id}`} wide={states} />
        ) : (
          <Empty title="It cannot be drawn yet">Mend the file, and the diagram appears.</Empty>
        )}
        <section aria-label="Findings">
          <Findings {...data} />
          {drawn.current && !data.diagram && <p class="muted">The diagram is the last one that could be drawn.</p>}
        </section>
      </div>
    </>
  );
}
