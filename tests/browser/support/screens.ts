/** Every screen of the app, on the sample. The axe test and the screenshots both walk through them. */
import type { Page } from '@playwright/test';
import { button, card, dialog, expect, menu } from './fixtures';
import { ask, calls, says, startModel } from './model';
import { api, item, run, save } from './server';

const visit = (address: string) => (page: Page) => page.goto(address);

const open =
  (route: string, path: string, rest = '') =>
  async (page: Page) =>
    page.goto(`/${route}/${(await item(path)).id}${rest}`);

const step = (id: string) => async (page: Page) => {
  await open('flows', 'Sample/Clean sales')(page);
  await button(page, 'Show the whole flow').click();
  await card(page, id).click();
  await expect(page.getByText('distinct').first()).toBeVisible();
};

const viewing = (view: object) =>
  open('datasources', 'Sample/sales', `/data?view=${encodeURIComponent(JSON.stringify(view))}`);

async function openSample(page: Page) {
  const { items } = await api.get('/folders');
  await page.goto(`/folders/${items.find(({ path }: { path: string }) => path === 'Sample').id}`);
}

async function openAssistant(page: Page) {
  const model = await startModel('Checks/model');
  await page.goto('/assistant');
  return model;
}

/** What the sample lacks: people, a connection, a chart, a failure and a second snapshot. */
export async function furnish() {
  await api.post('/users', { name: 'analyst', email: 'analyst@example.com' });
  await api.post('/groups', { name: 'sales team', members: ['analyst'] });
  await api.post('/grants', {
    folder: 'Sample',
    name: 'sales team',
    right: 'view',
  });
  const chart = { type: 'line', x: 'month', y: 'revenue', series: 'channel' };
  const script = {
    kind: 'sql_script',
    path: 'Checks/Large orders',
    target: 'Checks/large_orders',
  };
  const query = (least: number) =>
    `SELECT order_id, sum(net) AS net\nFROM sales\nGROUP BY order_id\nHAVING sum(net) > ${least}`;
  await save(
    {
      kind: 'connection',
      path: 'Checks/erp',
      type: 'postgresql',
      host: '127.0.0.1',
      database: 'erp',
      user: 'reader',
      password: 'secret',
    },
    {
      kind: 'saved_view',
      path: 'Checks/Revenue by month',
      datasource: 'Sample/revenue',
      chart,
    },
  );
  await run(await save({ ...script, sql: query(1000) }));
  await run(await save({ ...script, sql: query(900) }));
  const mail = {
    type: 'email',
    connection: 'Checks/mail',
    recipients: ['sales@example.com'],
    subject: 'Top 20, {yesterday:dd/MM/yyyy}',
  };
  await save(
    {
      kind: 'connection',
      path: 'Checks/mail',
      type: 'smtp',
      host: '127.0.0.1',
      from: 'reports@example.com',
    },
    {
      kind: 'flow',
      path: 'Checks/Weekly mail',
      nodes: [
        { id: 'top', op: 'source', datasource: 'Sample/top_products' },
        { id: 'mail', op: 'output', to: mail },
      ],
    },
  );
  const contract = [{ rule: 'unique', columns: ['order_id'] }];
  const to = {
    type: 'datasource',
    datasource: 'Checks/single_lines',
    overwrite: true,
  };
  const nodes = [
    { id: 'sales', op: 'source', datasource: 'Sample/sales' },
    { id: 'out', op: 'output', to, contract },
  ];
  await run(await save({ kind: 'flow', path: 'Checks/Single lines', nodes }), 'FAILURE');
}

export const screens: Record<string, (page: Page) => Promise<unknown>> = {
  home: visit('/'),
  search: visit('/search?q=order'),
  folder: openSample,
  share: async (page) => {
    await openSample(page);
    await button(page, 'Share').click();
    await expect(dialog(page).getByRole('table')).toBeVisible();
  },
  datasources: visit('/datasources'),
  data: async (page) => {
    await viewing({
      filters: [{ column: 'quantity', is: 'at_least', values: [2] }],
    })(page);
    await page.getByRole('switch').click();
  },
  filter: async (page) => {
    await viewing({})(page);
    await menu(page, /^Column channel/, 'Filter…');
  },
  pivot: async (page) => {
    await viewing({
      pivot: { by: ['month'], column: 'channel', value: 'net', func: 'sum' },
    })(page);
    await button(page, 'Pivot').click();
  },
  bars: viewing({
    chart: { type: 'bar', x: 'depot', y: 'net', series: 'channel' },
  }),
  'saved-view': open('saved-views', 'Checks/Revenue by month'),
  fields: open('datasources', 'Sample/orders', '/fields'),
  contract: open('datasources', 'Sample/orders', '/contract'),
  snapshots: open('datasources', 'Checks/large_orders', '/snapshots'),
  'datasource-settings': open('datasources', 'Sample/products', '/settings'),
  'new-datasource': visit('/datasources/new?type=database'),
  'new-api-source': visit('/datasources/new?type=api'),
  'new-files-source': visit('/datasources/new?type=files'),
  email: async (page) => {
    await open('flows', 'Checks/Weekly mail')(page);
    await card(page, 'mail').click();
    await button(page, 'Send it to me').scrollIntoViewIfNeeded();
    await expect(page.getByRole('region', { name: 'If it ran now' })).toBeVisible();
  },
  upload: async (page) => {
    await page.goto('/datasources/upload');
    const buffer = Buffer.from(
      'code;depot;opened;rent\n00144;Rome;03/04/2026;1.250,50\n20121;Milan;05/06/2026;980,00\n',
    );
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'depots.csv', mimeType: 'text/csv', buffer });
    await expect(page.getByRole('grid')).toBeVisible();
  },
  flow: open('flows', 'Sample/Top products'),
  editor: step('net'),
  join: step('joined'),
  output: step('out'),
  'flow-sql': async (page) => {
    await open('flows', 'Sample/Revenue')(page);
    await page.getByText('SQL', { exact: true }).last().click();
    await expect(page.getByText('GROUP BY')).toBeVisible();
  },
  'dry-run': async (page) => {
    await open('flows', 'Sample/Revenue')(page);
    await menu(page, 'Other ways to run', 'Dry run');
    await expect(page.getByText('Dry run passed').first()).toBeVisible();
  },
  versions: async (page) => {
    await open('sql-scripts', 'Checks/Large orders')(page);
    await menu(page, 'More', 'Versions');
  },
  sql: async (page) => {
    await open('sql-scripts', 'Checks/Large orders')(page);
    await button(page, 'Columns of sales').click();
    await button(page, 'Run').click();
    await expect(page.getByRole('grid')).toBeVisible();
  },
  script: async (page) => {
    await open('scripts', 'Sample/Group companies')(page);
    await expect(page.getByRole('log')).toBeVisible();
  },
  connection: open('connections', 'Checks/erp'),
  'new-connection': visit('/connections/new'),
  group: open('flow-groups', 'Sample/Morning'),
  schedule: async (page) => {
    await open('flow-groups', 'Sample/Morning')(page);
    await page.getByRole('button', { name: /^Runs / }).click();
    await expect(dialog(page).getByRole('listitem')).toHaveCount(5);
  },
  automation: open('automations', 'Sample/Recount cancellations'),
  'assistant-no-model': visit('/assistant'),
  'assistant-start': openAssistant,
  assistant: async (page) => {
    const sql = (column: string) =>
      `SELECT channel, sum(${column}) AS revenue\nFROM "Sample/revenue"\nGROUP BY channel ORDER BY 2 DESC`;
    (await openAssistant(page)).script(
      calls('search_catalog', { words: 'revenue channel' }),
      calls('describe_datasource', { path: 'Sample/revenue' }),
      calls('run_query', { sql: sql('revenu') }),
      calls('run_query', { sql: sql('revenue') }),
      says('The channels are listed by their **total revenue**, from `Sample/revenue`.'),
    );
    await ask(page, 'Which channel brings in the most?');
    await expect(page.getByText('total revenue')).toBeVisible();
  },
  'assistant-proposal': async (page) => {
    const large = await item('Checks/Large orders');
    const documents = [
      { ...large, sql: large.sql.replace('900', '2500') },
      {
        kind: 'automation',
        path: 'Checks/Find large orders',
        watch: ['Sample/sales'],
        run: large.path,
      },
    ];
    (await openAssistant(page)).script(
      calls('read_document', { path: large.path }),
      calls('propose_documents', { documents }),
      says('This raises the threshold, and runs the script whenever the sales change.'),
    );
    await ask(page, 'Count an order as large from 2,500, and keep that up to date');
    await expect(button(page, 'Apply')).toBeVisible();
  },
  map: visit('/map'),
  runs: visit('/runs'),
  'failed-run': async (page) =>
    page.goto(`/runs/${(await item('Checks/Single lines')).state.last_run.id}`),
  account: visit('/settings/account'),
  tokens: visit('/settings/tokens'),
  users: visit('/settings/users'),
  groups: visit('/settings/groups'),
  grants: visit('/settings/grants'),
  environments: visit('/settings/environments'),
  audit: visit('/settings/audit'),
  welcome: visit('/welcome#link'),
  'sign-in': async (page) => {
    await page.context().clearCookies();
    await page.goto('/');
  },
};

/** Waits until nothing on the page is on its way. */
export async function settled(page: Page) {
  await expect(page.getByRole('heading', { level: 1, includeHidden: true })).toBeAttached();
  await expect(page.locator('[aria-busy=true], .mantine-Loader-root')).toHaveCount(0);
}
