import type { Item } from '@/api/types';
import { Notice } from '@/ui/Notice';

/** For a schedule or a run as of another day, of which one might expect other data. */
export function InputsNotice({ item }: { item: Item }) {
  const readsData = item.state.reads.some(({ kind }) => kind === 'datasource');
  return (
    readsData &&
    item.kind !== 'flow_group' && (
      <Notice tone="accent">
        A run reads its datasources as they stand. To refresh them first, put them and this in a
        flow group, and run that.
      </Notice>
    )
  );
}
