import { useContext, useRef, useState } from 'preact/hooks';
import type { Card } from '../../machine/card.js';
import type { Choice } from '../../operations/decisions/choices.js';
import { decide, type Fault } from './api.js';
import { Live } from './live.js';
import { Notice, Problem } from './notices.js';

const TERMS: Record<Choice, { label: string; done: string; effect: string; needsReason?: true }> = {
  approve: { label: 'Approve', done: 'Approved.', effect: 'The step passes this gate.' },
  accept: {
    label: 'Accept as it is now',
    done: 'Accepted.',
    effect: 'Takes the changed work, and runs its gates again.',
  },
  reject: { label: 'Reject', done: 'Rejected.', effect: 'The step goes back to the agent.', needsReason: true },
  retry: { label: 'Retry', done: 'The step has new attempts.', effect: 'The step gets new attempts.' },
  waive: { label: 'Waive', done: 'Waived.', effect: 'The step is excused from what it failed.', needsReason: true },
};

export interface Outcome {
  done?: string;
  then?: Card;
  fault?: Fault;
}

interface Props {
  target: { task: string; step: string; seen: string };
  choices: Choice[];
  fault?: Fault;
  /** Set once the step has changed since it was shown. It shows the step as it is now. */
  onStale?: () => void;
  onOutcome: (outcome: Outcome) => void;
}

export function Decision({ target, choices, fault, onStale, onOutcome }: Props) {
  const { decides } = useContext(Live);
  const [busy, setBusy] = useState<Choice>();
  const [lacking, setLacking] = useState<Choice>();
  const field = useRef<HTMLTextAreaElement>(null);

  async function choose(choice: Choice) {
    const reason = (choice !== 'accept' && field.current?.value.trim()) || undefined;
    const lacks = TERMS[choice].needsReason && !reason;
    setLacking(lacks ? choice : undefined);
    if (lacks) return field.current?.focus();
    setBusy(choice);
    const { data, fault: refusal } = await decide(choice, { ...target, reason });
    setBusy(undefined);
    onOutcome({ fault: refusal, done: data && TERMS[choice].done, then: data?.action });
  }

  if (!decides) return <Notice tone="active">This board belongs to an unattended run, so it cannot decide.</Notice>;
  const needsReason = choices.find((choice) => TERMS[choice].needsReason);
  return (
    <section class="decision" aria-label="Your decision">
      {onStale && !busy ? (
        <Notice tone="waiting">
          <strong>This has changed since you opened it.</strong>{' '}
          {fault?.details?.guard === 'seen' && 'Nothing was decided. '}
          <button onClick={onStale}>Show it as it is now</button>
        </Notice>
      ) : (
        fault && <Problem fault={fault} />
      )}
      <div class="line">
        <textarea
          ref={field}
          rows={1}
          aria-label="Reason"
          aria-invalid={lacking !== undefined}
          placeholder={needsReason ? `Reason (needed to ${needsReason})` : 'Advice for the next attempt'}
          onInput={() => setLacking(undefined)}
        />
        {choices.map((choice, at) => (
          <button
            key={choice}
            class={at === 0 && choice !== 'reject' ? 'primary' : ''}
            title={TERMS[choice].effect}
            disabled={busy !== undefined || onStale !== undefined}
            onClick={() => void choose(choice)}
          >
            {busy === choice ? 'Working…' : TERMS[choice].label}
          </button>
        ))}
      </div>
      {lacking && (
        <p class="stopped hint" role="alert">
          Give a reason to {lacking}.
        </p>
      )}
    </section>
  );
}
