import { useEffect, useRef } from 'preact/hooks';
import type { State } from '../../operations/oversight/overview.js';
import { useView } from './live.js';
import { count } from './marks.js';
import { Bullets, Empty, Notice, Pending } from './notices.js';
import { linkTo, numberIn, type Query, replaceWith } from './route.js';
import { STATE_NAMES, TaskRows } from './task-rows.js';

const PAGE = 50;

function Search({ value, onSearch }: { value: string; onSearch: (text: string) => void }) {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    // The link lags behind the typing, and must not undo it.
    if (field.current && document.activeElement !== field.current) field.current.value = value;
  }, [value]);
  useEffect(() => {
    const focus = (event: KeyboardEvent) => {
      if (event.key !== '/' || event.target === field.current) return;
      event.preventDefault();
      field.current?.focus();
    };
    addEventListener('keydown', focus);
    return () => removeEventListener('keydown', focus);
  }, []);
  return (
    <input
      ref={field}
      type="search"
      aria-label="Search tasks"
      aria-keyshortcuts="/"
      placeholder="Search by title, id, label or agent  ( / )"
      onInput={(event) => onSearch(event.currentTarget.value)}
    />
  );
}

export function TaskList({ query }: { query: Query }) {
  const { search, workflow, label, parent } = query;
  const state = query.state as State | undefined;
  const page = numberIn(query.page) ?? 1;
  const filters = { state, search, workflow, label, parent };
  const { data, fault } = useView('overview', { ...filters, offset: (page - 1) * PAGE, limit: PAGE });
  const linkWith = (change: Record<string, string | number | undefined>) =>
    linkTo(['tasks'], { ...filters, ...change });
  useEffect(() => scrollTo(0, 0), [page]);
  const choice = (name: 'workflow' | 'label', options: string[] = []) => (
    <select
      aria-label={name}
      value={query[name] ?? ''}
      onChange={(event) => replaceWith(linkWith({ [name]: event.currentTarget.value }))}
    >
      <option value="">Any {name}</option>
      {options.map((option) => (
        <option value={option}>{option}</option>
      ))}
    </select>
  );
  return (
    <>
      <header class="heading">
        <h1>Tasks</h1>
        <div class="filters" role="search">
          <Search value={search ?? ''} onSearch={(text) => replaceWith(linkWith({ search: text }))} />
          {choice('workflow', data?.workflows)}
          {choice('label', data?.labels)}
        </div>
      </header>
      <nav class="tabs" aria-label="States">
        <a href={linkWith({ state: undefined })} aria-current={state ? undefined : 'true'}>
          All
        </a>
        {data?.counts.map((group) => (
          <a href={linkWith({ state: group.state })} aria-current={group.state === state ? 'true' : undefined}>
            {STATE_NAMES[group.state]} <span class="count">{group.count.toLocaleString('en')}</span>
          </a>
        ))}
      </nav>
      {parent && (
        <Notice tone="active">
          These are the children of <a href={linkTo(['tasks', parent])}>{parent}</a>.{' '}
          <a href={linkWith({ parent: undefined })}>Show all tasks</a>
        </Notice>
      )}
      {data?.damaged && (
        <Notice tone="stopped">
          <strong>
            Some tasks cannot be read. Run <code>owl doctor</code>.
          </strong>
          <Bullets items={data.damaged.map(({ message }) => message)} />
        </Notice>
      )}
      {data ? <TaskRows {...data} /> : <Pending fault={fault} />}
      {data?.tasks.length === 0 &&
        (page > 1 || Object.values(filters).some(Boolean) ? (
          <Empty title="No task matches">
            <a href={linkTo(['tasks'])}>Clear the filters</a>
          </Empty>
        ) : (
          <Empty title="No task is under way">
            Begin one with <code>owl task create "Title"</code>, or ask your agent to.
          </Empty>
        ))}
      {data && data.total > PAGE && (
        <nav class="buttons pages" aria-label="Pages">
          <span class="muted grow">
            Page {page} of {Math.ceil(data.total / PAGE)}, {count(data.total, 'task')}
          </span>
          {page > 1 && (
            <a class="button" href={linkWith({ page: page - 1 })}>
              Previous
            </a>
          )}
          {page * PAGE < data.total && (
            <a class="button" href={linkWith({ page: page + 1 })}>
              Next
            </a>
          )}
        </nav>
      )}
    </>
  );
}
