import { defineConfig } from '@playwright/test';
import { execFileSync } from 'node:child_process';

const chromium =
  process.env.MILLRACE_CHROMIUM ??
  execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();

/** pytest starts the servers, and names them in the environment. */
export default defineConfig({
  outputDir: process.env.RESULTS ?? '../../build/browser',
  reporter: 'list',
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 20_000 },
  use: {
    baseURL: process.env.MILLRACE_URL,
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    locale: 'en-GB',
    contextOptions: { reducedMotion: 'reduce' },
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: chromium, args: ['--disable-gpu', '--disable-quic'] },
  },
});
