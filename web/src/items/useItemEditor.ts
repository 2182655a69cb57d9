import { useState } from 'react';
import { api } from '@/api/client';
import { useChange } from '@/api/hooks';
import type { Draft, Item } from '@/api/types';
import { isSame } from '@/forms/drafts';
import { addressOf } from './kinds';
import { can } from './rights';
import { useHistory } from './useHistory';

/**
 * Edits the part of an item that `read` picks out. Others' saves show as long as nothing is changed
 * here; after that, saving names the version that the changes began from.
 *
 * `extra` adds members to each save.
 */
export function useItemEditor<I extends Item, D extends Draft>(
  item: I,
  read: (item: I) => D,
  extra?: (draft: D) => Promise<Draft>,
) {
  const [base, setBase] = useState(() => ({ version: item.version, draft: read(item) }));
  const history = useHistory(base.draft);
  const draft = history.value;
  const isDirty = !isSame(draft, base.draft);

  function adopt(newer: I) {
    const theirs = read(newer);
    setBase({ version: newer.version, draft: theirs });
    history.amend(() => theirs);
  }

  if (item.version > base.version) {
    if (isSame(read(item), base.draft)) {
      setBase({ ...base, version: item.version });
    } else if (!isDirty) {
      adopt(item);
    }
  }

  const saving = useChange(
    async (version: number | undefined) => {
      const removed = Object.fromEntries(
        Object.keys({ ...base.draft, ...read(item) }).map((name) => [name, null]),
      );
      const body = { ...removed, ...draft, ...(await extra?.(draft)), version };
      const saved = await api.patch<I>(addressOf(item), body);
      const stored = read(saved);
      setBase({ version: saved.version, draft: stored });
      history.amend((now) => (now === draft ? stored : now));
      return saved;
    },
    { inPlace: true },
  );
  const store = (then?: () => void) => saving.mutate(base.version, { onSuccess: then });
  const isStale = saving.error?.code === 'stale_version';

  return {
    ...history,
    draft,
    setDraft: (next: D) => history.change(() => next),
    isDirty,
    mayEdit: can(item.state, 'edit'),
    isSaving: saving.isPending,
    fault: isStale ? null : saving.error,
    /** Calls `then` once what is on the page is saved, which may be at once. */
    save: (then?: () => void) => (isDirty || !then ? store(then) : then()),
    /** Saves even if nothing has changed. */
    store,

    /** Set when a save was refused because someone else had saved first. */
    conflict: isStale
      ? {
          keepMine: () => saving.mutate(undefined),
          takeTheirs: () => api.get<I>(addressOf(item)).then(adopt).then(saving.reset),
          dismiss: saving.reset,
        }
      : undefined,
  };
}

export type ItemEditor<D extends Draft = Draft> = ReturnType<typeof useItemEditor<Item, D>>;
