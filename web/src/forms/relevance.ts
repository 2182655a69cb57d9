/**
 * Keeps forms short, by the names of the server's shapes. Without an entry here a field is always
 * shown. The server alone decides what is valid.
 */
import type { Draft } from '@/api/types';

/** `via` is the type of the object's `connection`. */
type Test = (draft: Draft, via?: string) => boolean;

const onS3: Test = (_, via) => via === 's3';

const signsInBy =
  (...ways: unknown[]): Test =>
  ({ auth }) =>
    ways.includes(auth);

const shownIf: Record<string, Record<string, Test>> = {
  DatasourceDestination: {
    overwrite: ({ mode }) => (mode ?? 'replace') === 'replace',
    keys: ({ mode }) => mode === 'upsert',
  },
  TableDestination: {
    keys: ({ mode }) => mode === 'upsert' || mode === 'incremental',
    where: ({ mode }) => mode === 'replace' || mode === 'incremental',
  },
  FileDestination: {
    bucket: onS3,
    partition_by: (_, via) => via === 's3' || via === 'local',
    header: ({ format }) => format !== 'parquet',
    for_spreadsheet: ({ format }) => (format ?? 'csv') === 'csv',
  },
  FilesSource: { bucket: onS3 },
  ApiSource: { body: ({ method }) => method === 'POST' },
  HttpConnection: {
    header: signsInBy('header'),
    token: signsInBy('header', 'bearer'),
    user: signsInBy('basic'),
    password: signsInBy('basic'),
    token_url: signsInBy('oauth2'),
    client_id: signsInBy('oauth2'),
    client_secret: signsInBy('oauth2'),
    scope: signsInBy('oauth2'),
  },
  JoinNode: { keys: ({ how }) => how !== 'cross' },
};

/** A field that has a value is always shown, so that nothing acts unseen. */
export function isRelevant(shape: string, field: string, draft: Draft, via?: string): boolean {
  if (field === 'ca_cert') {
    return draft.ca_cert !== undefined || (draft.tls ?? 'verify') === 'verify';
  }
  return draft[field] !== undefined || (shownIf[shape]?.[field]?.(draft, via) ?? true);
}
