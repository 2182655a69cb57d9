import { useEffect } from 'react';
import { refreshCatalog } from '@/api/cache';
import { api } from '@/api/client';
import { useChange, useGet } from '@/api/hooks';
import type { Run } from '@/api/types';
import { splitPath, useFolderList } from '@/catalog/folders';
import { can } from '@/items/rights';
import { isActive } from './status';

/** Follows a run. When it ends, the rest of the page is brought up to date. */
export function useRun(id: string | number | undefined) {
  const query = useGet<Run>(id === undefined ? null : `/runs/${encodeURIComponent(id)}`, {
    poll: (run) => isActive(run) && (run.resume_at ? 2000 : 400),
  });
  const hasEnded = query.data !== undefined && !isActive(query.data);
  useEffect(() => {
    if (hasEnded) {
      void refreshCatalog();
    }
  }, [hasEnded]);
  return query;
}

/** Whether the user may cancel or resume it. */
export function useMayRun(run: Run): boolean {
  const [path] = splitPath(run.item.path);
  return can(
    useFolderList().find((folder) => folder.path === path),
    'run',
  );
}

export interface Launch {
  dry_run?: boolean;
  full?: boolean;
  params?: Record<string, string>;
  as_of?: string;
  publish_as?: string;
  send_to_me?: string;
  engine?: 'production' | 'editor';
}

export async function launchRun(item: { id: number }, launch: Launch): Promise<number> {
  return (await api.post<{ run_id: number }>(`/items/${item.id}/run-now`, launch)).run_id;
}

export function useLaunch(item: { id: number }, onLaunched?: (runId: number) => void) {
  return useChange((launch: Launch) => launchRun(item, launch), { onSuccess: onLaunched });
}
