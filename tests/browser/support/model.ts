/** A stand-in for a language model's server, which gives the replies that a test has scripted. */
import type { Page } from '@playwright/test';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { field } from './fixtures';
import { save } from './server';

type Reply = (response: ServerResponse) => unknown;

interface Request {
  messages: { role: string; content: string | null }[];
}

const completion =
  (message: object): Reply =>
  (response) =>
    response.end(JSON.stringify({ choices: [{ message: { role: 'assistant', ...message } }] }));

export const says = (content: string) => completion({ content });

/** Text is sent as the arguments unchanged. */
export function calls(name: string, given: object | string) {
  const text = typeof given === 'string' ? given : JSON.stringify(given);
  const call = { id: 'call', type: 'function', function: { name, arguments: text } };
  return completion({ content: null, tool_calls: [call] });
}

export const isBusy =
  (seconds: number): Reply =>
  (response) =>
    response
      .writeHead(429, { 'Retry-After': seconds })
      .end(JSON.stringify({ error: { message: 'Rate limit reached.' } }));

export const staysSilent: Reply = () => undefined;

/** With a `path`, it also saves the connection. The server ends with the test's process. */
export async function startModel(path?: string) {
  const replies: Reply[] = [];
  const requests: Request[] = [];
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      requests.push(body as Request);
      (replies.shift() ?? says('The script has ended.'))(response);
    });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  if (path) {
    await save({ kind: 'connection', path, type: 'llm', url, model: 'scripted' });
  }
  return {
    url,
    requests,
    script: (...more: Reply[]) => replies.push(...more),
  };
}

export async function ask(page: Page, question: string) {
  await field(page, 'Question').fill(question);
  await page.keyboard.press('Enter');
}
