/** The conversation lives in the query cache: it outlasts a visit to another page, not a sign-out. */
import { useQuery } from '@tanstack/react-query';
import { queryClient } from '@/api/cache';
import { ApiError, send, unreachable } from '@/api/client';
import type { ChatAnswer, ChatStep, Fault, ItemRef } from '@/api/types';

export interface Exchange {
  key: number;
  /** The id of the model's connection. */
  model: number;
  question: string;
  steps: ChatStep[];
  /** Set while the answer is on its way. */
  stop?: () => void;
  answer?: ChatAnswer;
  fault?: Fault;
  /** What the proposal became, once the user applied it. */
  applied?: ItemRef[];
}

type Line = { step: ChatStep } | { answer: ChatAnswer } | { error: Fault };

const queryKey = ['conversation'];
let lastKey = 0;

const exchanges = () => queryClient.getQueryData<Exchange[]>(queryKey) ?? [];

export function useConversation(): Exchange[] {
  const options = { staleTime: Infinity, gcTime: Infinity, initialData: [] };
  return useQuery<Exchange[]>({ queryKey, queryFn: exchanges, ...options }).data;
}

export function amend(key: number, change: Partial<Exchange>) {
  queryClient.setQueryData(
    queryKey,
    exchanges().map((one) => (one.key === key ? { ...one, ...change } : one)),
  );
}

export function startOver() {
  exchanges().forEach(({ stop }) => stop?.());
  queryClient.setQueryData(queryKey, []);
}

async function* linesOf(response: Response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const lines = (rest + part.value).split('\n');
    rest = lines.pop() ?? '';
    yield* lines.map((line) => JSON.parse(line) as Line);
  }
}

const recall = ({ question, steps, answer }: Exchange) => ({
  question,
  answer: answer?.text,
  queries: steps.filter(({ result }) => result).map(({ sql }) => sql),
  documents: answer?.proposal?.documents,
});

/** Returns how the exchange ended. */
async function follow(key: number, body: object, signal: AbortSignal): Promise<Partial<Exchange>> {
  let steps: ChatStep[] = [];
  let end: Partial<Exchange> = { fault: unreachable() };
  for await (const line of linesOf(await send('POST', '/assistant/ask', body, signal))) {
    if ('step' in line) {
      steps = [...steps, line.step];
      amend(key, { steps });
    } else {
      end = 'answer' in line ? { answer: line.answer } : { fault: line.error };
    }
  }
  return end;
}

/** With `replaced`, the question takes the place of that exchange. */
export async function ask(model: number, question: string, replaced?: Exchange) {
  const earlier = exchanges().filter(({ key }) => key !== replaced?.key);
  // What one model was told is not passed on to another.
  const history = earlier.filter((one) => one.answer && one.model === model).map(recall);
  const controller = new AbortController();
  const key = ++lastKey;
  const stop = () => controller.abort();
  queryClient.setQueryData(queryKey, [...earlier, { key, model, question, steps: [], stop }]);

  const body = { connection: model, question, history, stream: true };
  const end = await follow(key, body, controller.signal).catch((error: unknown) =>
    controller.signal.aborted ? {} : { fault: error instanceof ApiError ? error : unreachable() },
  );
  amend(key, { ...end, stop: undefined });
}
