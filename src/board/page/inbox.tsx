import { useEffect } from 'preact/hooks';
import type { Fault, View } from './api.js';
import { Ago, Status } from './marks.js';
import { Matter } from './matter.js';
import { Empty, Message, Pending } from './notices.js';
import { linkTo, replaceWith } from './route.js';

interface Props {
  data?: View<'inbox'>;
  fault?: Fault;
  task?: string;
  step?: string;
  limit: number;
}

export function Inbox({ data, fault, task, step, limit }: Props) {
  const query = { limit: limit === 50 ? undefined : limit };
  const items = (data?.items ?? []).map((item) => ({
    ...item,
    link: linkTo(['inbox', item.task_id, item.step_id], query),
    isOpen: item.task_id === task && item.step_id === step,
  }));
  const next = items.find(({ isOpen }) => !isOpen)?.link;
  const chosen = task && step ? { task, step } : undefined;
  useEffect(() => {
    // The first item goes into the link, so that a newer one cannot take its place under the person's hand.
    if (!chosen && next && matchMedia('(min-width: 860px)').matches) replaceWith(next);
  }, [task, step, next]);

  if (!data) return <Pending fault={fault} />;
  if (!chosen && data.total === 0)
    return (
      <Empty title="Nothing waits for you">
        Approvals and stopped steps appear here as they come. <a href={linkTo(['tasks'])}>See all tasks</a>
      </Empty>
    );
  return (
    <div class={`inbox ${chosen ? 'chosen' : ''}`}>
      <nav class="queue" aria-label="Waiting for you">
        <h2>{data.total ? 'Waiting for you' : 'Nothing else waits'}</h2>
        {items.map(({ task_id, step_id, title, status, why, since, link, isOpen }) => (
          <a key={`${task_id} ${step_id}`} href={link} aria-current={isOpen ? 'true' : undefined}>
            <span class="line">
              <Status of={status} />
              <Ago at={since} />
            </span>
            <strong>{title}</strong>
            <span class="why">
              <Message text={why} />
            </span>
          </a>
        ))}
        {data.total > items.length && (
          <a
            class="more"
            href={linkTo(['inbox', ...(chosen ? [chosen.task, chosen.step] : [])], { limit: limit + 50 })}
          >
            Show more of the {data.total}
          </a>
        )}
      </nav>
      {chosen && <Matter key={`${chosen.task} ${chosen.step}`} {...chosen} next={next} />}
    </div>
  );
}
