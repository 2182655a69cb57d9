import { addStep, button, card, choose, dialog, expect, field, test } from './support/fixtures';
import { save, variable } from './support/server';

const sftp = JSON.parse(variable('SFTP'));
const folder = variable('SFTP_FOLDER');

test('a host key is accepted, and the files of a folder are stacked', async ({ app, refusals }) => {
  refusals.push(422);
  await app.goto('/connections/new?folder=Depot');
  await field(app, 'Name').fill('store');
  await choose(app, 'Type', 'SFTP');
  for (const name of ['Host', 'Port', 'User', 'Password']) {
    await field(app, name).fill(String(sftp[name.toLowerCase()]));
  }
  await expect(field(app, 'Private key')).toHaveJSProperty('tagName', 'TEXTAREA');
  await button(app, 'Test').click();
  await expect(app.getByText(/SHA256:/)).toBeVisible();
  await button(app, 'Accept this key').click();
  await expect(app.getByText('It works.')).toBeVisible();
  await button(app, 'Create').click();
  await expect(app.getByRole('heading', { name: 'store' })).toBeVisible();

  await app.goto('/datasources/new?type=files&folder=Depot');
  await field(app, 'Connection').click();
  await expect(app.getByRole('option')).toHaveText(['Depot/store']);
  await app.getByRole('option').click();
  await field(app, 'Source folder').fill(folder);
  await field(app, 'File pattern').fill('stock_*.csv');
  await field(app, 'Name').fill('stock');
  await button(app, 'Import').click();
  await expect(app.getByText('2 rows · 4 columns')).toBeVisible();
});

test('Output forms show resolved names, and the run says what went where', async ({
  app,
  refusals,
}) => {
  await app.goto('/settings/account');
  await button(app, 'Change email').click();
  await field(dialog(app), 'Email').fill('admin@example.com');
  await button(dialog(app), 'Change').click();
  await expect(app.getByText('admin@example.com')).toBeVisible();
  const nodes = [
    { id: 'stock', op: 'source', datasource: 'Depot/stock' },
    { id: 'held', op: 'select', columns: ['part', 'held'] },
  ];
  await app.goto(`/flows/${await save({ kind: 'flow', path: 'Depot/Report', nodes })}`);
  const planned = app.getByRole('region', { name: 'If it ran now' });
  const outputs = app.getByRole('list', { name: 'Outputs' });

  refusals.push(422);
  await card(app, 'held').click();
  await addStep(app, 'Output');
  await choose(app, 'To', 'File');
  await choose(app, 'Connection', 'Depot/store');
  await field(app, 'Path').fill('{tomorrow}');
  await expect(app.locator('.mantine-InputWrapper-error')).toContainText('tomorrow');
  await field(app, 'Path').fill(`${folder}/out/held_{today:yyyy}`);
  await expect(planned).toContainText(/out\/held_\d{4}\.csv/);

  await addStep(app, 'Output');
  await choose(app, 'To', 'File');
  await choose(app, 'Connection', 'Depot/store');
  await choose(app, 'To', 'Email');
  await expect(field(app, 'Connection')).toHaveValue('');
  await choose(app, 'Connection', 'Depot/mail');
  await field(app, 'Recipients').fill('depot@example.com');
  await app.keyboard.press('Enter');
  await field(app, 'Subject').fill('Stock, {yesterday:dd/MM/yyyy}');
  await expect(
    app.getByRole('status').filter({ hasText: /^Stock, \d\d\/\d\d\/\d{4}$/ }),
  ).toBeVisible();
  await button(app, 'Send it to me').click();
  await expect(outputs).toContainText(/Sent.*admin@example.com/);

  await button(app, 'Run').click();
  await expect(outputs.getByRole('listitem')).toHaveText([
    /Written.*held_\d{4}\.csv.*2 rows.*bytes/,
    /Sent.*depot@example.com.*Report_.*\.xlsx/,
  ]);
});
