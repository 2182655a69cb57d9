import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import type { ApiError } from './client';

/** An expired session shows as 401 on any request; asking again brings up the sign-in form. */
function noticeSignOut(error: ApiError) {
  if (error.status === 401) {
    void queryClient.invalidateQueries({ queryKey: ['get', '/session'] });
  }
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
  defaultOptions: {
    queries: {
      // The server may well be on this machine, so a browser that is offline still asks.
      networkMode: 'always',
      retry: (failures, error) => error.status === 0 && failures < 2,
    },
    mutations: { networkMode: 'always' },
  },
});

/** Reads again whatever the page shows of the catalog. Computed results are left alone. */
export function refreshCatalog() {
  return queryClient.invalidateQueries({ queryKey: ['get'] });
}

/** Drops the computed results of the routes that start so. */
export function forgetComputed(routes: string) {
  queryClient.removeQueries({
    queryKey: ['computed'],
    predicate: ({ queryKey }) => String(queryKey[1]).startsWith(routes),
  });
}
