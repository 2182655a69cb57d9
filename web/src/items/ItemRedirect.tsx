import { Navigate, useParams } from 'react-router-dom';
import { useGet } from '@/api/hooks';
import type { Item } from '@/api/types';
import { Loaded } from '@/ui/Loaded';
import { addressOf } from './kinds';

/** Mails about failures link to an item by its id alone. */
export function ItemRedirect() {
  const { id = '' } = useParams();
  return (
    <Loaded query={useGet<Item>(`/items/${encodeURIComponent(id)}`)}>
      {(item) => <Navigate replace to={addressOf(item)} />}
    </Loaded>
  );
}
