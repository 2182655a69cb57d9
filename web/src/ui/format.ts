/** Counts, sizes and times for people. Values of users' data never pass through here. */

export const formatCount = (count: number) => count.toLocaleString('en');

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatBytes(bytes: number): string {
  const units = ['bytes', 'kB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  const amount = bytes / 1000 ** power;
  return `${amount.toLocaleString('en', { maximumFractionDigits: 1 })} ${units[power]}`;
}

export function formatDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 10) {
    return `${(milliseconds / 1000).toFixed(1)} s`;
  }
  if (seconds < 60) {
    return `${seconds} s`;
  }
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${seconds % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function formatInstant(instant: string): string {
  return new Date(instant).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'long' });
}

export function formatDay(instant: string): string {
  return new Date(instant).toLocaleDateString(undefined, { dateStyle: 'medium' });
}

const relative = new Intl.RelativeTimeFormat('en');
const periods = [
  ['year', 365 * 86_400],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

/** "3 hours ago", or "in 90 days". */
export function formatAge(instant: string, now: number): string {
  const seconds = (Date.parse(instant) - now) / 1000;
  const period = periods.find(([, length]) => Math.abs(seconds) >= length);
  return period ? relative.format(Math.round(seconds / period[1]), period[0]) : 'just now';
}

const spellings: Record<string, string> = {
  '.': 'point (1.5)',
  ',': 'comma (1,5)',
  api: 'API',
  avg: 'average',
  ca: 'CA',
  cert: 'certificate',
  csv: 'CSV',
  expr: 'expression',
  func: 'function',
  html: 'HTML',
  id: 'ID',
  json: 'JSON',
  jsonl: 'JSON Lines',
  max: 'maximum',
  mb: '(MB)',
  min: 'minimum',
  oauth2: 'OAuth2',
  odbc: 'ODBC',
  params: 'parameters',
  sql: 'SQL',
  folder: 'source folder',
  glob: 'file pattern',
  stddev: 'standard deviation',
  starttls: 'STARTTLS',
  tls: 'TLS',
  tsv: 'TSV',
  url: 'URL',
  xlsx: 'Excel',
};

/** A label as it stands within a sentence. One such as "SQL script" keeps its capitals. */
export const inSentence = (label: string) =>
  label.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());

/** A name of the API as a label: `ca_cert` is "CA certificate". */
export function labelOf(name: string): string {
  const words = name
    .split('_')
    .map((word) => (Object.hasOwn(spellings, word) ? spellings[word] : word));
  const label = words.join(' ');
  return label.charAt(0).toUpperCase() + label.slice(1);
}
