/** From an empty installation to a shared chart, with the mouse and the keyboard alone. */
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
  group,
  link,
  menu,
  test,
  watch,
} from './support/fixtures';
import { password, variable } from './support/server';
import { addConnection, choosePassword, makeFolder, sidebar } from './support/steps';

const database = JSON.parse(variable('POSTGRESQL'));
const revenue = [
  ['North', '60.97'],
  ['South', '12.50'],
];

async function signOutAndIn(page: Page, name: string) {
  await menu(page, `Account of ${name}`, 'Sign out');
  await field(page, 'Name').pressSequentially(name);
  await page.keyboard.press('Tab');
  await page.keyboard.type(password);
  await page.keyboard.press('Enter');
  await expect(button(page, `Account of ${name}`)).toBeVisible();
}

async function importTable(page: Page, name: string, size: string) {
  await link(sidebar(page), 'Sales').click();
  await menu(page, 'New', 'Datasource from a database');
  await choose(page, 'Connection', 'Sales/erp');
  await choose(page, 'Table', `public.${name}`);
  await expect(field(page, 'Name')).toHaveValue(name);
  await button(page, 'Import').click();
  await expect(page.getByText(size)).toBeVisible();
}

async function buildFlow(page: Page) {
  await link(sidebar(page), 'Sales').click();
  await menu(page, 'New', 'Flow');
  await field(dialog(page), 'Name').fill('Revenue');
  await page.keyboard.press('Enter');
  for (const name of ['orders', 'customers']) {
    await addStep(page, 'Source');
    await choose(page, 'Datasource', `Sales/${name}`);
  }

  await button(page, 'Join').dragTo(page.locator('.react-flow__pane'), {
    targetPosition: { x: 340, y: 130 },
  });
  await connect(page, 'orders', 'join');
  await connect(page, 'customers', 'join');
  await card(page, 'join').click();
  await expect(page.getByRole('button', { name: /^Column customer_id/ })).toBeVisible();
  await choose(group(page, 'Keys 1'), 'Left', 'customer_id');
  await choose(group(page, 'Keys 1'), 'Right', 'id');
  await expect(page.getByRole('button', { name: /^Column region/ })).toBeAttached();

  await addStep(page, 'Filter');
  await field(page, 'Where').pressSequentially("status <> 'cancelled'");
  await expect(page.getByText(/^3 rows/)).toBeVisible();

  await addStep(page, 'Compute');
  await field(page, 'Name').fill('net');
  await field(page, 'Expression').pressSequentially('quantity * price');

  await addStep(page, 'Group');
  await expect(page.getByText('compute, going into group_by')).toBeVisible();
  await choose(page, 'By', 'region');
  await page.keyboard.press('Tab');
  await field(page, 'Name').fill('revenue');
  await choose(page, 'Column', 'net');
  await expect(page.getByText('2 rows · 2 columns')).toBeVisible();

  await addStep(page, 'Output');
  await field(page, 'Datasource').fill('revenue');
  await choose(page, 'Folder', 'Reports');
}

async function chartAndSave(page: Page) {
  await page.getByText('Chart', { exact: true }).click();
  await expect(
    page.getByRole('img', { name: 'Bar chart of sum of revenue by region' }),
  ).toBeVisible();
  await expectRows(page, revenue);
  await button(page, 'Save view').click();
  await field(dialog(page), 'Name').fill('By region');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'By region' })).toBeVisible();
}

/** Returns the new user's link. */
async function inviteReader(page: Page): Promise<string> {
  await menu(page, 'Account of admin', 'Settings and people');
  await link(page, 'Users').click();
  await button(page, 'Add a user').click();
  await field(dialog(page), 'Name').fill('reader');
  await page.keyboard.press('Enter');
  const address = await dialog(page).getByText('/welcome#').innerText();
  await button(page, 'Done').click();

  await link(sidebar(page), 'Reports').click();
  await button(page, 'Share').click();
  await choose(page, 'User or group', 'reader');
  await button(page, 'Grant').click();
  await expect(dialog(page).getByRole('row', { name: /reader View/ })).toBeVisible();
  return address;
}

test('an administrator builds a report, and a reader sees that alone', async ({
  page,
  browser,
  troubles,
  refusals,
}) => {
  await choosePassword(page, variable('SETUP_LINK'));
  await signOutAndIn(page, 'admin');
  await makeFolder(page, 'Reports');
  await makeFolder(page, 'Sales');
  await addConnection(page, 'erp', 'PostgreSQL', database);
  await importTable(page, 'orders', '4 rows · 5 columns');
  await importTable(page, 'customers', '2 rows · 2 columns');
  await buildFlow(page);
  const flowAddress = page.url();
  await button(page, 'Run').click();
  await expect(page.getByRole('list', { name: 'Outputs' })).toContainText(
    /Written.*Reports\/revenue.*2 rows/,
  );
  await link(page.getByRole('list', { name: 'Outputs' }), 'Reports/revenue').click();
  await chartAndSave(page);
  const invitation = await inviteReader(page);
  expect(troubles).toEqual([]);

  const reader = await (await browser.newContext()).newPage();
  watch(reader, troubles);
  await choosePassword(reader, invitation);
  await signOutAndIn(reader, 'reader');
  await expect(
    reader.getByRole('table', { name: 'Recently updated' }).getByRole('link'),
  ).toHaveText(['Reports/By region', 'Reports/revenue']);
  await link(reader, 'Reports/By region').click();
  await expectRows(reader, revenue);
  await expect(reader.getByRole('button', { name: /^Saved?$/ })).toHaveCount(0);

  await link(sidebar(reader), 'Reports').click();
  await expect(link(reader, 'revenue')).toBeVisible();
  await expect(reader.getByRole('button', { name: /^(New|Share|More)$/ })).toHaveCount(0);
  await link(reader, 'revenue').click();
  await link(reader, 'Fields').click();
  await expect(reader.getByRole('table', { name: 'Fields' })).toBeVisible();
  await expect(reader.getByRole('main').getByRole('textbox')).toHaveCount(0);
  await expect(reader.locator('body')).not.toContainText(/Sales|orders|erp/);
  for (const place of ['Flows', 'Connections', 'Runs']) {
    await link(sidebar(reader), place).click();
    await expect(reader.getByText(`No ${place.toLowerCase()} yet`)).toBeVisible();
  }
  await reader.getByRole('searchbox').fill('orders');
  await expect(reader.getByText('Nothing matches')).toBeVisible();
  expect(troubles).toEqual([]);

  refusals.push(404);
  await reader.goto(flowAddress);
  await expect(reader.getByText('Not found', { exact: true })).toBeVisible();
});
