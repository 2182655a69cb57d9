import { useParams } from 'react-router-dom';
import { withQuery } from '@/api/client';
import { useGet } from '@/api/hooks';
import type { Item, ItemOf, Kind, List } from '@/api/types';
import { isActive } from '@/runs/status';
import { kinds } from './kinds';

/** How soon to look again at items, so that their runs show live. */
export const pollFor = (items: Item[]) =>
  items.some((item) => isActive(item.state.last_run)) ? 700 : 20_000;

/** The item that the address names. For `new` there is none, and nothing is asked. */
export function useItem<K extends Kind>(kind: K) {
  const { id = '' } = useParams();
  const isNew = id === 'new';
  const route = isNew ? null : `/${kinds[kind].route}/${encodeURIComponent(id)}`;
  return { isNew, query: useGet<ItemOf<K>>(route, { poll: (item) => pollFor([item]) }) };
}

/** The item that a document refers to, by its path or id. One that is not there is no error. */
export function useReferenced<K extends Kind>(kind: K, reference: unknown) {
  const path = typeof reference === 'string' ? reference : undefined;
  const query = useGet<List<ItemOf<K>>>(path ? withQuery('/items', { kind, path }) : null);
  return { item: query.data?.items[0], isLoading: query.isLoading };
}
