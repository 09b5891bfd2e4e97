import { render } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Inbox } from './inbox.js';
import { Live, usePulse, useView } from './live.js';
import { Empty, Problem } from './notices.js';
import { linkTo, numberIn, useRoute } from './route.js';
import { TaskList } from './task-list.js';
import { TaskPage } from './task.js';
import { Workers } from './workers.js';
import { WorkflowList, WorkflowPage } from './workflows.js';

const SECTIONS = { inbox: 'Inbox', tasks: 'Tasks', workers: 'Workers', workflows: 'Workflows' };

type Route = ReturnType<typeof useRoute>;

function Board({
  path: [section = 'inbox', id, part, key],
  query,
  project,
  trouble,
}: Route & { project: string; trouble: preact.ComponentChildren }) {
  const limit = numberIn(query.limit) ?? 50;
  const inbox = useView('inbox', { limit: section === 'inbox' ? limit : 0 });
  const waiting = inbox.data?.total ?? 0;
  const workers = useView('workers', {});
  const fleet = workers.data?.workers.length ?? 0;
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ''}${id ?? section} · ${project} · Owl`;
  }, [waiting, section, id, project]);
  useEffect(() => {
    scrollTo(0, 0);
    // A link that led here has gone with its page, and has taken the keyboard's place along.
    if (id && document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [section, id]);

  function content() {
    if (section === 'inbox') return <Inbox {...inbox} task={id} step={part} limit={limit} />;
    if (section === 'tasks')
      return id ? <TaskPage key={id} id={id} tab={part} artifact={key} query={query} /> : <TaskList query={query} />;
    if (section === 'workers') return <Workers {...workers} />;
    if (section === 'workflows')
      return id ? <WorkflowPage key={id} id={id} states={Boolean(query.states)} /> : <WorkflowList />;
    return (
      <Empty title="There is no such page">
        <a href={linkTo(['inbox'])}>Go to the inbox</a>
      </Empty>
    );
  }

  return (
    <>
      <button class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header class="top">
        <a class="brand" href={linkTo(['inbox'])} aria-label={`Owl: ${project}`}>
          <img src="/icon.svg" alt="" width={24} height={24} />
          <span>{project}</span>
        </a>
        <nav aria-label="Board">
          {Object.entries(SECTIONS).map(([name, label]) => (
            <a href={linkTo([name])} aria-current={name === section ? 'page' : undefined}>
              {label}
              {name === 'inbox' && waiting > 0 && <span class="count urgent">{waiting}</span>}
              {name === 'workers' && fleet > 0 && <span class="count">{fleet}</span>}
            </a>
          ))}
        </nav>
        <span class={`status ${trouble ? 'stopped' : 'done'}`}>{trouble ? 'Not live' : 'Live'}</span>
      </header>
      <main ref={main} tabIndex={-1}>
        {trouble}
        {content()}
      </main>
    </>
  );
}

function App() {
  const route = useRoute();
  const [section, id] = route.path;
  const { data, fault, beat } = usePulse(section === 'workflows' ? { workflow: id ?? '' } : { task: id });
  const trouble = fault && <Problem fault={fault} />;
  if (!data) return <main class="narrow">{trouble}</main>;
  return (
    <Live.Provider value={{ beat, decides: data.decides }}>
      <Board {...route} project={data.project} trouble={trouble} />
    </Live.Provider>
  );
}

render(<App />, document.body);
