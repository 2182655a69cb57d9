import { useNavigate } from 'react-router-dom';
import { api } from '@/api/client';
import type { Datasource, Flow } from '@/api/types';
import { addressOf } from '@/items/kinds';
import { NameForm } from '@/items/NameForm';
import { openDialog } from '@/ui/dialogs';

function NewFlow({ folder, from }: { folder?: string; from?: Datasource }) {
  const navigate = useNavigate();
  const nodes = from ? [{ id: from.state.name, op: 'source', datasource: from.id }] : [];
  return (
    <NameForm
      verb="Create"
      folder={folder}
      submit={(names) => api.post<Flow>('/flows', { ...names, nodes, unfinished: !from })}
      onDone={(flow) => navigate(addressOf(flow))}
    />
  );
}

/** With `from`, the flow starts with a Source that reads it. */
export function openNewFlow(folder?: string, from?: Datasource) {
  openDialog('New flow', <NewFlow folder={folder} from={from} />);
}
