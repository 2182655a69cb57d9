import { createContext, useContext } from 'react';
import { queryClient } from '@/api/cache';
import { useGet } from '@/api/hooks';
import type { Session, User } from '@/api/types';

export const UserContext = createContext<User | null>(null);

/** The signed-in user. */
export function useUser(): User {
  const user = useContext(UserContext);
  if (!user) {
    throw new Error('This page needs a signed-in user.');
  }
  return user;
}

/** The installation's time zone. */
export const useUsualZone = () => useGet<Session>('/session').data?.zone;

/** Forgets all that was read, which the next user may have no right to see. */
export function changeUser() {
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[1] !== '/session' });
  return queryClient.resetQueries();
}
