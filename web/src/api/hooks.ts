import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { notifyDone, notifyError } from '@/ui/notify';
import { refreshCatalog } from './cache';
import { api, type ApiError } from './client';

interface GetOptions<T> {
  /** Milliseconds until the answer is asked for again, or false. */
  poll?: (answer: T) => number | false;
  /** Show the last route's answer until this one's has come. */
  keepPrevious?: boolean;
}

/** Reads a route, unless it is null. The answer is read again after every change. */
export function useGet<T>(route: string | null, { poll, keepPrevious }: GetOptions<T> = {}) {
  return useQuery<T>({
    queryKey: ['get', route],
    queryFn: ({ signal }) => api.get<T>(route ?? '', signal),
    enabled: route !== null,
    refetchInterval: ({ state }) => (state.data && poll ? poll(state.data) : false),
    placeholderData: keepPrevious ? (previous) => previous : undefined,
  });
}

/** The query for something that a worker computes, which is too costly to repeat unasked. */
export function computed<T>(route: string, body: unknown, dependsOn?: unknown) {
  return {
    queryKey: ['computed', route, body, dependsOn],
    queryFn: ({ signal }: { signal: AbortSignal }) => api.post<T>(route, body, signal),
    staleTime: 60_000,
    gcTime: 60_000,
    refetchOnWindowFocus: false,
  };
}

/** Has `body` computed, unless it is null. The previous answer stays until the new one has come. */
export function useComputed<T>(route: string, body: object | null, dependsOn?: unknown) {
  return useQuery({
    ...computed<T>(route, body, dependsOn),
    enabled: body !== null,
    placeholderData: body === null ? undefined : keepPreviousData,
  });
}

/** The same for a GET, unless `route` is null. */
export function useComputedGet<T>(route: string | null, dependsOn?: unknown) {
  return useQuery({
    queryKey: ['computed', route, dependsOn],
    queryFn: ({ signal }) => api.get<T>(route ?? '', signal),
    enabled: route !== null,
    refetchOnWindowFocus: false,
    staleTime: 30_000,
  });
}

interface ChangeOptions<Result, Input> {
  onSuccess?: (result: Result, input: Input) => void;
  onError?: (error: ApiError) => void;
  /** A notice for when it is done. */
  done?: string;
  /** The caller shows the error itself. Otherwise it comes as a notice. */
  inPlace?: boolean;
}

/** A request that changes something. */
export function useChange<Result, Input = void>(
  change: (input: Input) => Promise<Result>,
  { onSuccess, onError, done, inPlace }: ChangeOptions<Result, Input> = {},
) {
  return useMutation({
    mutationFn: change,
    onSuccess: (result, input) => {
      onSuccess?.(result, input);
      if (done) {
        notifyDone(done);
      }
      void refreshCatalog();
    },
    onError: onError ?? (inPlace ? undefined : notifyError),
  });
}
