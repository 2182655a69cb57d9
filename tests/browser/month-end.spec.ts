/** docs/month-end.md, step by step. test_month_end.py checks the table and the inbox afterwards. */
import type { Page } from '@playwright/test';
import {
  addStep,
  button,
  card,
  choose,
  dialog,
  expect,
  field,
  group,
  link,
  menu,
  test,
} from './support/fixtures';
import { variable } from './support/server';
import { addConnection, choosePassword, makeFolder } from './support/steps';

// Far from the installation's UTC, so that a day which was read on this clock would be another.
test.use({ timezoneId: 'Pacific/Kiritimati', refusals: [422] });

const month = "date_trunc('month', $today - INTERVAL '1 month')";

async function openFolder(page: Page) {
  await link(page, 'Close').first().click();
  await expect(page.getByRole('heading', { name: 'Close', exact: true })).toBeVisible();
}

async function connect(page: Page) {
  await addConnection(page, 'accounts', 'PostgreSQL', JSON.parse(variable('POSTGRESQL')));
  await openFolder(page);
  await addConnection(page, 'mail', 'Email (SMTP)', JSON.parse(variable('SMTP')));
  await openFolder(page);
  await addConnection(page, 'regions', 'Local folder', { root: variable('CLOSES') });
}

async function bringIn(page: Page) {
  await openFolder(page);
  await menu(page, 'New', 'Datasource from a database');
  await choose(page, 'Connection', 'Close/accounts');
  await choose(page, 'Table', 'public.ledger');
  await button(page, 'Import').click();
  await expect(page.getByText('109 rows · 4 columns')).toBeVisible();

  await openFolder(page);
  await menu(page, 'New', 'Datasource from a folder of files');
  await choose(page, 'Connection', 'Close/regions');
  await button(page, 'Add a placeholder').first().click();
  await page.getByRole('menuitem', { name: 'Last month', exact: true }).click();
  await expect(page.getByText(/^Today: \d{4}-\d\d$/)).toBeVisible();
  await field(page, 'File pattern').fill('*.xlsx');
  await field(page, 'Expect files').fill('12');
  await field(page, 'Name').fill('reported');
  await button(page, 'Import').click();
  await expect(page.getByText('36 rows · 7 columns')).toBeVisible();
}

/** Adds a row to a list in a step's form, unless it is the first, which is there from the start. */
async function row(page: Page, list: string, number: number) {
  if (number > 1) {
    await button(page, `Add to ${list}`).click();
  }
  return group(page, `${list} ${number}`);
}

async function compute(page: Page, ...columns: [name: string, expression: string][]) {
  await addStep(page, 'Compute');
  for (const [index, [name, expression]] of columns.entries()) {
    const column = await row(page, 'Columns', index + 1);
    await field(column, 'Name').fill(name);
    await field(column, 'Expression').fill(expression);
  }
}

async function reconcile(page: Page) {
  await button(page, 'Use in a flow').click();
  await field(dialog(page), 'Name').fill('Reconcile');
  await page.keyboard.press('Enter');
  await card(page, 'reported').click();
  await compute(page, ['reported', 'coalesce(Amount, "Amount EUR")'], ['month', `${month}::DATE`]);

  await addStep(page, 'Source');
  await choose(page, 'Datasource', 'Close/ledger');
  await addStep(page, 'Filter');
  await field(page, 'Where').fill(`month = ${month}`);
  await expect(page.getByText('36 rows · 4 columns')).toBeVisible();

  await card(page, 'compute').click();
  await addStep(page, 'Join');
  await choose(page, 'Right input', 'filter');
  await choose(page, 'How', 'Full');
  await expect(page.getByText('compute, going into join')).toBeVisible();
  for (const [index, key] of ['month', 'Region', 'Account'].entries()) {
    await choose(await row(page, 'Keys', index + 1), 'Left', key);
  }
  await choose(page, 'Expect', 'One to one');
  await expect(page.getByText('36 rows · 10 columns')).toBeVisible();

  await addStep(page, 'Select');
  await expect(page.getByText('join, going into select')).toBeVisible();
  await choose(page, 'Columns', 'month', 'Region', 'Account', 'reported', 'booked');
  await page.keyboard.press('Tab');
  await compute(page, ['difference', 'coalesce(reported, 0) - coalesce(booked, 0)']);
}

async function deliver(page: Page) {
  await addStep(page, 'Output');
  await choose(page, 'To', 'Database table');
  await choose(page, 'Connection', 'Close/accounts');
  await choose(page, 'Table', 'public.reconciled');
  await choose(page, 'Mode', 'Replace');
  await field(page, 'Where').fill(`month = ${month}`);

  await addStep(page, 'Filter');
  await field(page, 'Where').fill('difference <> 0');
  await addStep(page, 'Output');
  await choose(page, 'To', 'Email');
  await choose(page, 'Connection', 'Close/mail');
  await field(page, 'Recipients').fill('controller@example.com');
  await field(page, 'Subject').fill('Exceptions, {start_of_month-1m:MMMM yyyy}');
  await choose(page, 'If empty', 'Skip');

  await button(page, 'Run').click();
  await expect(page.getByRole('list', { name: 'Outputs' }).getByRole('listitem')).toHaveText([
    /Written.*reconciled.*36 rows/,
    /Skipped.*controller@example.com.*It has no rows/,
  ]);
}

async function schedule(page: Page) {
  await button(page, 'Schedule').click();
  await expect(dialog(page)).toContainText('put them and this in a flow group');
  await button(dialog(page), 'Cancel').click();

  await openFolder(page);
  await menu(page, 'New', 'Flow group');
  await field(page, 'Name').fill('Month end');
  await choose(page, 'Add to step 1', 'Close/reported');
  await choose(page, 'Add to step 1', 'Close/ledger');
  await choose(page, 'Add to step 2', 'Close/Reconcile');
  await button(page, 'Create').click();
  await button(page, 'Schedule').click();
  await choose(dialog(page), 'When', 'The first of the month at 06:00');
  await button(dialog(page), 'Save').click();
  await expect(page.getByRole('complementary')).toContainText('At 06:00, on day 1 of the month');
}

async function redoMarch(page: Page) {
  await menu(page, 'Other ways to run', 'Run with options…');
  await dialog(page).getByLabel('As of').fill('2025-04-01');
  await button(dialog(page), 'Run').click();
  const cell = (name: string) => page.getByRole('listitem', { name });
  await expect(cell('Close/reported')).toContainText(/\d warnings/);
  await expect(cell('Close/Reconcile')).toContainText('Succeeded');

  await link(page, 'Runs').click();
  await expect(page.getByRole('row', { name: 'Close/Reconcile' })).toHaveText([
    /As of .* Apr 2025 · 2 outputs written/,
    /36 rows written, 1 output skipped/,
  ]);
}

test('a month is closed, the job is scheduled, and March is done again', async ({ page }) => {
  await choosePassword(page, variable('SETUP_LINK'));
  await makeFolder(page, 'Close');
  for (const step of [connect, bringIn, reconcile, deliver, schedule, redoMarch]) {
    await test.step(step.name, () => step(page));
  }
});
