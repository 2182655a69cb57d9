import { useComputedGet } from '@/api/hooks';
import type { DatabaseTable, List } from '@/api/types';
import { can } from '@/items/rights';
import { useReferenced } from '@/items/useItem';

/** The tables and views of the connection with this path, if the user may connect to it. */
export function useConnectionTables(path: unknown) {
  const connection = useReferenced('connection', path).item;
  const route = can(connection?.state, 'connect') ? `/connections/${connection?.id}/tables` : null;
  return useComputedGet<List<DatabaseTable>>(route, connection?.version);
}
