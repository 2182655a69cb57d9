import type { Kind } from '@/api/types';
import { kinds } from '@/items/kinds';
import { Empty } from '@/ui/Empty';
import { inSentence } from '@/ui/format';
import { Page } from '@/ui/Page';
import { ItemList } from './ItemList';
import { NewMenu } from './NewMenu';

/** All the items of one kind, from every folder. */
export function KindPage({ kind }: { kind: Kind }) {
  const { plural, icon, tone, about } = kinds[kind];
  return (
    <Page title={plural} actions={<NewMenu kind={kind} />}>
      <ItemList
        key={kind}
        filter={{ kind }}
        empty={
          <Empty icon={icon} tone={tone} title={`No ${inSentence(plural)} yet`}>
            {about}
          </Empty>
        }
      />
    </Page>
  );
}
