import type { ComponentChildren } from 'preact';
import type { Fault } from './api.js';

/** Owl's messages put commands in backticks, or at their end. They are worded for agents, and here the person reads them. */
export function Message({ text }: { text: string }) {
  const parts = text
    .replace(/^A person decides: /, '')
    .replace(/(^|: )(owl [^`]+)$/, '$1`$2`')
    .split(/`([^`]+)`/);
  return <>{parts.map((part, at) => (at % 2 ? <code>{part}</code> : part))}</>;
}

export function Notice({
  tone,
  children,
}: {
  tone: 'waiting' | 'stopped' | 'done' | 'active';
  children: ComponentChildren;
}) {
  return (
    <div class={`notice ${tone}`} role={tone === 'stopped' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

export function Problem({ fault }: { fault: Fault }) {
  return (
    <Notice tone="stopped">
      <strong>
        <Message text={fault.message} />
      </strong>
      <p>
        <Message text={fault.fix} />
      </p>
    </Notice>
  );
}

/** What stands in for a view that has no data. */
export function Pending({ fault }: { fault: Fault | undefined }) {
  return fault ? <Problem fault={fault} /> : <p class="loading">Loading…</p>;
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <img src="/icon.svg" alt="" width={44} height={44} />
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Bullets({ items }: { items: string[] | undefined }) {
  return items?.length ? (
    <ul>
      {items.map((item) => (
        <li>{item}</li>
      ))}
    </ul>
  ) : null;
}
