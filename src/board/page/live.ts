// Keeps what is shown in step with the project.
import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { type Fault, type InputOf, read, type View, type Views } from './api.js';

const PULSE_MS = 300;
/** Views are read again this often even if no stamp has changed, since the stamp does not cover the code. */
const REFRESH_MS = 30_000;

interface Reading<T> {
  data?: T;
  fault?: Fault;
}

/** Views are read again when `beat` changes. */
export const Live = createContext({ beat: '', decides: true });

/** Asks for the project's stamp while the page is in view. Unlike a stream, it holds none of a browser's six connections. */
export function usePulse(input: InputOf<'pulse'>): Reading<View<'pulse'>> & { beat: string } {
  const [pulse, setPulse] = useState<Reading<View<'pulse'>> & { beat: string }>({ beat: '' });
  useEffect(() => {
    let timer: number | undefined;
    let ended = false;
    const feel = async () => {
      const { data, fault } = document.hidden ? {} : await read('pulse', input);
      if (ended) return;
      const beat = data ? `${data.stamp} ${Math.floor(performance.now() / REFRESH_MS)}` : fault?.message;
      if (beat) setPulse((last) => (last.beat === beat ? last : { beat, data: data ?? last.data, fault }));
      timer = window.setTimeout(() => void feel(), fault ? 5 * PULSE_MS : PULSE_MS);
    };
    void feel();
    return () => {
      ended = true;
      clearTimeout(timer);
    };
  }, [JSON.stringify(input)]);
  return pulse;
}

/** The last answer stays until the next has come. One request runs at a time, however fast the input or the project changes. */
export function useView<Name extends keyof Views>(name: Name, input: InputOf<Name>) {
  const { beat } = useContext(Live);
  const [reading, setReading] = useState<Reading<View<Name>>>({});
  const queue = useRef({ inputs: [input], busy: false }).current;
  const refresh = async () => {
    queue.inputs = [input];
    if (queue.busy) return;
    queue.busy = true;
    for (let next; (next = queue.inputs.pop());) {
      const answer = await read(name, next);
      // The page says once, at its top, that the board has gone.
      setReading((last) => (last.data && ['offline', 'no_token'].includes(answer.fault?.code ?? '') ? last : answer));
    }
    queue.busy = false;
  };
  useEffect(() => void refresh(), [JSON.stringify(input), beat]);
  return { ...reading, refresh };
}
