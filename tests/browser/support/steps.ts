/** The first things that anyone does on a new installation. */
import type { Page } from '@playwright/test';
import { button, choose, dialog, expect, field, link, menu } from './fixtures';
import { password } from './server';

export const sidebar = (page: Page) => page.getByRole('navigation', { name: 'Main' });

export async function choosePassword(page: Page, address: string) {
  await page.goto(address);
  await field(page, 'New password').fill(password);
  await field(page, 'The same again').fill(password);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'Home' })).toBeVisible();
}

export async function makeFolder(page: Page, name: string) {
  await link(sidebar(page), 'Catalog').click();
  await expect(page.getByRole('heading', { name: 'Catalog' })).toBeVisible();
  await menu(page, 'New', 'Folder');
  await field(dialog(page), 'Name').fill(name);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name })).toBeVisible();
}

/** From a folder's page. `settings` is the connection's document. */
export async function addConnection(
  page: Page,
  name: string,
  type: string,
  settings: Record<string, string | number>,
) {
  await menu(page, 'New', 'Connection');
  await field(page, 'Name').fill(name);
  await choose(page, 'Type', type);
  for (const label of ['Host', 'Port', 'Database', 'User', 'Password', 'From', 'Root']) {
    const value = settings[label.toLowerCase()];
    if (value !== undefined) {
      await field(page, label).fill(String(value));
    }
  }
  if (settings.tls === 'none') {
    await choose(page, 'TLS', 'None');
  }
  await button(page, 'Test').click();
  await expect(page.getByText('It works.')).toBeVisible();
  await button(page, 'Create').click();
  await expect(page.getByRole('heading', { name, exact: true })).toBeVisible();
}
