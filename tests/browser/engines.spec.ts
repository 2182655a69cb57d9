import {
  addStep,
  button,
  card,
  choose,
  expect,
  expectRows,
  field,
  menu,
  test,
} from './support/fixtures';
import { api, item, save, variable } from './support/server';

test('a flow gets a production engine, shows its SQL, and writes a view', async ({ app }) => {
  const nodes = [
    { id: 'stock', op: 'source', connection: 'Depot/db', table: 'stock' },
    { id: 'low', op: 'filter', where: 'held < 3' },
    {
      id: 'out',
      op: 'output',
      to: { type: 'datasource', datasource: 'Depot/low', overwrite: true },
    },
  ];
  const connection = {
    ...JSON.parse(variable('POSTGRESQL')),
    path: 'Depot/db',
  };
  await app.goto(`/flows/${await save(connection, { kind: 'flow', path: 'Depot/Low', nodes })}`);
  const outputs = app.getByRole('list', { name: 'Outputs' });
  const engines = async () => {
    const runs = await api.get(`/runs?item=${(await item('Depot/Low')).id}&status=SUCCESS`);
    return runs.items.map((run: { engine: { name: string } }) => run.engine.name);
  };

  await choose(app, 'Production engine', 'Depot/db');
  await app.getByText('SQL', { exact: true }).last().click();
  const sql = app.getByRole('textbox', { name: "The flow's SQL" });
  await expect(sql).toContainText('WHERE (t1."held" < 3)');
  await choose(app, 'SQL for', 'DuckDB');
  await expect(sql).toContainText('WHERE (held < 3');

  await button(app, 'Run').click();
  await expect.poll(engines).toEqual(['duckdb']);
  await menu(app, 'Other ways to run', 'Run now with the production engine');
  await expect.poll(engines).toEqual(['postgresql', 'duckdb']);

  await card(app, 'low').click();
  await expectRows(app, [['nut', '2']]);
  await addStep(app, 'Output');
  await choose(app, 'To', 'Database view');
  await choose(app, 'Connection', 'Depot/db');
  await field(app, 'View').fill('low_stock');
  await button(app, 'Run').click();
  await expect(outputs).toContainText(/Written.*low_stock/);
});
