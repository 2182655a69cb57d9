import type { Page } from '@playwright/test';
import {
  addStep,
  button,
  card,
  choose,
  connect,
  dialog,
  expect,
  expectRows,
  field,
  link,
  menu,
  signInAs,
  test,
} from './support/fixtures';
import { api, item, rowsOf, save, table } from './support/server';

const source = { id: 'stock', op: 'source', datasource: 'Depot/stock' };
const filter = { id: 'plenty', op: 'filter', where: 'quantity > 2' };
const output = (datasource: string) => ({
  id: 'out',
  op: 'output',
  to: { type: 'datasource', datasource },
});
const cards = (page: Page) => page.locator('.react-flow__node');
const linksOf = async (path: string) =>
  (await item(path)).nodes.map(
    ({ id, inputs }: { id: string; inputs?: string[] }) => `${inputs ?? ''}>${id}`,
  );

async function open(page: Page, name: string, nodes: object[]) {
  const id = await save({ kind: 'flow', path: `Depot/${name}`, nodes });
  await page.goto(`/flows/${id}`);
  await expect(cards(page)).toHaveCount(nodes.length);
  return id;
}

async function saveByKey(page: Page) {
  await page.keyboard.press('Control+s');
  await expect(button(page, 'Saved')).toBeVisible();
}

test.beforeAll(() =>
  table('Depot/stock', "FROM (VALUES ('bolt', 5), ('nut', 2), (NULL, 9)) AS t(part, quantity)"),
);

test('steps are added, linked, copied, deleted and undone', async ({ app }) => {
  await open(app, 'Edited', [source, filter]);
  await card(app, 'stock').click();
  await expect(app.getByRole('columnheader', { name: /part/ })).toContainText('1 null');
  await expect(app.getByRole('img', { name: 'Histogram from 2 to 9' })).toBeVisible();

  await menu(app, /^Column part/, 'Drop it');
  await expectRows(app, [['5'], ['2'], ['9']]);
  await saveByKey(app);
  expect(await linksOf('Depot/Edited')).toEqual(['>stock', 'drop>plenty', 'stock>drop']);

  await card(app, 'plenty').click();
  await app.keyboard.press('Control+c');
  await app.keyboard.press('Control+v');
  await expect(field(app, 'Step name')).toHaveValue('plenty_2');
  await connect(app, 'stock', 'plenty_2');
  await expectRows(app, [
    ['bolt', '5'],
    ['null', '9'],
  ]);
  await connect(app, 'plenty', 'drop');

  await card(app, 'drop').click();
  await app.keyboard.press('Delete');
  await expect(cards(app)).toHaveCount(3);
  await app.keyboard.press('Control+z');
  await expect(cards(app)).toHaveCount(4);
  await button(app, 'Redo').click();
  await saveByKey(app);
  expect(await linksOf('Depot/Edited')).toEqual(['>stock', 'stock>plenty', 'stock>plenty_2']);
});

test('an expression has completion, and its error shows in place', async ({ app }) => {
  await open(app, 'Typed', [source]);
  await card(app, 'stock').focus();
  await app.keyboard.press('Enter');
  await field(app, 'Find a step to add').fill('filt');
  await app.keyboard.press('Enter');
  await expect(app.getByText('stock, going into filter')).toBeVisible();

  await field(app, 'Where').pressSequentially('weight > 1');
  await expect(app.getByRole('complementary').locator('.mantine-InputWrapper-error')).toContainText(
    'weight',
  );
  await saveByKey(app);
  await expect(app.getByText('Unfinished')).toBeVisible();

  await app.keyboard.press('Control+a');
  await app.keyboard.type('quan');
  await app.getByRole('option', { name: /quantity/ }).click();
  await app.keyboard.type(' = 2');
  await expectRows(app, [['nut', '2']]);
  await saveByKey(app);
  await expect(app.getByText('Unfinished')).toBeHidden();
});

test('a dry run writes nothing, and a flow without an Output publishes its last step', async ({
  app,
}) => {
  await open(app, 'Tried', [source, filter, output('Depot/tried')]);
  await menu(app, 'Other ways to run', 'Dry run');
  await expect(app.getByRole('list', { name: 'Outputs' })).toContainText(
    /Dry run.*2 rows.*2 added/,
  );
  expect(await item('Depot/tried')).toBeUndefined();

  await card(app, 'out').click();
  await button(app, 'Delete this step').click();
  await button(app, 'Run').click();
  await field(dialog(app), 'New datasource').fill('published');
  await app.keyboard.press('Enter');
  await expect(app.getByRole('list', { name: 'Outputs' })).toContainText('Written');
  expect(await rowsOf('SELECT sum(quantity)::INT FROM published')).toEqual([[14]]);
});

test('unsaved changes and a stale save are guarded, and a version is restored', async ({
  app,
  refusals,
}) => {
  const id = await open(app, 'Shared', [source, filter]);
  await card(app, 'plenty').click();
  await addStep(app, 'Limit');
  await field(app, 'Rows').fill('1');
  await link(app, 'Runs').click();
  await button(dialog(app), 'Stay').click();

  refusals.push(409);
  await api.patch(`/flows/${id}`, { nodes: [source] });
  await button(app, 'Save').click();
  await button(dialog(app), 'Save mine').click();
  await expect(button(app, 'Saved')).toBeVisible();
  expect(await item('Depot/Shared')).toMatchObject({ version: 3, nodes: [{}, {}, { rows: 1 }] });

  await menu(app, 'More', 'Versions');
  await dialog(app)
    .getByRole('button', { name: /Version 2/ })
    .click();
  await button(app, 'Restore this version').click();
  await expect(cards(app)).toHaveCount(1);
});

test('someone who may only view a flow is offered no way to change or run it', async ({ app }) => {
  const id = await save({
    kind: 'flow',
    path: 'Depot/Viewed',
    nodes: [source, filter, output('Depot/viewed')],
  });
  const user = await api.post('/users', { name: 'onlooker' });
  await api.post('/grants', { folder: 'Depot', name: 'onlooker', right: 'view' });
  await signInAs(app, user.id);
  await app.goto(`/flows/${id}`);
  await card(app, 'plenty').click();
  await app.keyboard.press('Delete');
  await expectRows(app, [
    ['bolt', '5'],
    ['null', '9'],
  ]);
  await expect(field(app, 'Step name')).toBeDisabled();
  await expect(
    app.getByRole('button', { name: /^(Run|Saved?|Undo|Filter|Delete this step)$/ }),
  ).toHaveCount(0);
});

test('the SQL editor completes names, shows errors, and writes its target', async ({
  app,
  refusals,
}) => {
  refusals.push(422, 404);
  await app.goto('/sql-scripts/new?folder=Depot');
  await field(app, 'SQL').pressSequentially('SELECT max(amount) AS most FROM sto');
  await app.getByRole('option', { name: /^stock/ }).click();
  await app.keyboard.press('Control+Enter');
  await expect(app.getByRole('alert')).toContainText('amount');
  // As on a busy machine, text is typed over a selection that the editor has not yet heard of.
  await app.evaluate(() =>
    window.addEventListener('selectionchange', (event) => event.stopPropagation(), true),
  );
  await field(app, 'SQL').fill('SELECT max(quantity) + 9007199254740984 AS most FROM stock');
  await button(app, 'Run').click();
  await expectRows(app, [['9007199254740993']]);

  await button(app, 'Save…').click();
  await field(dialog(app), 'Name').fill('Most');
  await app.keyboard.press('Enter');
  const target = app.getByRole('region', { name: 'Target datasource' });
  await button(target, 'Choose').click();
  await field(dialog(app), 'Datasource').fill('most_held');
  await choose(dialog(app), 'Folder', 'Catalog');
  await button(dialog(app), 'Choose').click();
  await button(target, 'Write now').click();
  await expect(target).toContainText(/Succeeded.*Rows1Byadmin/);
  expect(await rowsOf('FROM most_held')).toEqual([['9007199254740993']]);
});

test('a run asks for a param that has no default, also in a group', async ({ app, refusals }) => {
  refusals.push(422);
  const script = { sql: 'SELECT $depot AS depot', params: { depot: { type: 'VARCHAR' } } };
  await save({ kind: 'sql_script', path: 'Asking/One', target: 'Asking/one', ...script });
  const steps = [[{ run: 'Asking/One' }]];
  await app.goto(`/items/${await save({ kind: 'flow_group', path: 'Asking/All', steps })}`);
  await expect(link(app, 'Asking/One')).toBeVisible();
  await button(app, 'Run').click();
  await field(dialog(app), '$depot').fill('North');
  await button(dialog(app), 'Run').click();
  await expect(app.getByRole('listitem', { name: 'Asking/One' })).toContainText('Succeeded');
  expect(await rowsOf('FROM "Asking/one"')).toEqual([['North']]);
});

test('a flow whose input was mended runs with no edit, and a long one opens legibly', async ({
  app,
}) => {
  await table('Mended/in', 'SELECT 1 AS m');
  const filters = [...'abcdefghij'].map((id) => ({ id, op: 'filter', where: 'n > 0' }));
  const nodes = [
    { id: 'in', op: 'source', datasource: 'Mended/in' },
    ...filters,
    { id: 'out', op: 'output', to: { type: 'datasource', datasource: 'Mended/out' } },
  ];
  const id = await save({ kind: 'flow', path: 'Mended/Long', nodes, unfinished: true });
  await table('Mended/in', 'SELECT 1 AS n');
  await app.setViewportSize({ width: 1024, height: 720 });
  await app.goto(`/flows/${id}`);
  await expect(card(app, 'in')).toBeInViewport({ ratio: 1 });
  expect((await card(app, 'in').boundingBox())?.width).toBeGreaterThan(75);
  await expect(button(app, 'Save')).toBeEnabled();
  await button(app, 'Run').click();
  await expect(app.getByRole('list', { name: 'Outputs' })).toContainText('Written');
});
