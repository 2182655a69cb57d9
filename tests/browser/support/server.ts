/** Setting up through the API, as the administrator. */

export const password = 'a long test password';

export function variable(name: string): string {
  const value = process.env[name];
  if (!value) {
    throw new Error(`${name} is not set. Run these tests through pytest.`);
  }
  return value;
}

async function call(method: string, route: string, body?: unknown) {
  const response = await fetch(`${variable('MILLRACE_URL')}/api${route}`, {
    method,
    headers: {
      Authorization: `Bearer ${variable('MILLRACE_TOKEN')}`,
      'Content-Type': 'application/json',
    },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
  if (!response.ok) {
    throw new Error(`${method} ${route}: ${await response.text()}`);
  }
  return response.json();
}

export const api = {
  get: (route: string) => call('GET', route),
  post: (route: string, body: unknown = {}) => call('POST', route, body),
  patch: (route: string, body: unknown) => call('PATCH', route, body),
};

export async function item(path: string) {
  return (await api.get(`/items?path=${encodeURIComponent(path)}`)).items[0];
}

/** Returns the id of the last one. */
export async function save(
  ...documents: { kind: string; path: string; [field: string]: unknown }[]
): Promise<number> {
  await api.post('/apply', { documents });
  return (await item(documents[documents.length - 1].path)).id;
}

export async function run(id: number, status = 'SUCCESS') {
  const { run_id } = await api.post(`/items/${id}/run-now`);
  const ended = await api.get(`/runs/${run_id}?wait=60`);
  if (ended.status !== status) {
    throw new Error(`Run ${run_id} is ${ended.status}: ${ended.error}`);
  }
  return ended;
}

/** Writes a datasource from a query, and returns its id. */
export async function table(path: string, sql: string): Promise<number> {
  await run(await save({ kind: 'sql_script', path: `${path} (writer)`, sql, target: path }));
  return (await item(path)).id;
}

export const rowsOf = async (sql: string) => (await api.post('/query', { sql })).rows;

/** A one-time link that lets the user choose a password. */
export async function linkFor(userId: number): Promise<string> {
  return (await api.post(`/users/${userId}/link`)).link.split('#').at(-1);
}
