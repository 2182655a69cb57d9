import { useState } from 'react';
import { useParams } from 'react-router-dom';
import type { Connection, Draft } from '@/api/types';
import { useEditableFolders } from '@/catalog/folders';
import { PathInput } from '@/catalog/PathInput';
import { blankOf, pick, variantOf } from '@/forms/drafts';
import { Fields } from '@/forms/Fields';
import { Form } from '@/forms/Form';
import { naming, useKindShape, useShape } from '@/forms/shapes';
import { itemLinks } from '@/items/ItemLink';
import { ItemPage } from '@/items/ItemPage';
import { addressOf } from '@/items/kinds';
import { NewItemPage } from '@/items/NewItemPage';
import { can } from '@/items/rights';
import { SaveButton } from '@/items/SaveButton';
import { useItem } from '@/items/useItem';
import { useItemEditor } from '@/items/useItemEditor';
import { useUser } from '@/session/session';
import { Loaded } from '@/ui/Loaded';
import { Section, Sheet } from '@/ui/Page';
import { Tabs } from '@/ui/Tabs';
import { useSearchParam } from '@/ui/useSearchParam';
import { ConnectionTables } from './ConnectionTables';
import { useConnectionTest } from './useConnectionTest';

function NewConnection() {
  const all = useKindShape('connection');
  const { admin } = useUser();
  const shape = {
    ...all,
    variants: all.variants.filter(({ tagValue }) => admin || tagValue !== 'local'),
  };
  const [folder] = useSearchParam('folder');
  const connectable = useEditableFolders().filter((one) => can(one, 'connect'));
  const [type] = useSearchParam('type');
  const [blank] = useState(() => blankOf(shape, type ?? undefined));
  const [draft, setDraft] = useState<Draft>(blank);
  const [path, setPath] = useState('');
  const test = useConnectionTest(draft, setDraft, { path: path || undefined });
  return (
    <NewItemPage
      kind="connection"
      title="New connection"
      verb="Create"
      document={{ ...draft, path }}
      isDirty={draft !== blank}
      fault={test.fault}
      action={test.button}
    >
      <PathInput
        folder={folder ?? (admin ? undefined : connectable[0]?.path)}
        value={path}
        onChange={setPath}
      />
      <Fields shape={shape} omit={naming} value={draft} onChange={setDraft} />
      {test.result}
    </NewItemPage>
  );
}

function ConnectionSettings({ connection }: { connection: Connection }) {
  const shape = useKindShape('connection');
  const variant = variantOf(shape, connection);
  const names =
    variant?.fields.map(({ name }) => name).filter((name) => !naming.includes(name)) ?? [];
  const editor = useItemEditor(connection, (item) => pick(item, ['type', ...names]));
  const test = useConnectionTest(editor.draft, editor.setDraft, {
    id: connection.id,
    path: connection.path,
  });
  const mayConnect = can(connection.state, 'connect');
  const { read_by, written_by = [] } = connection.state;
  const users = itemLinks([...read_by, ...written_by]);
  return (
    <Sheet width={680}>
      <Section
        title={variant?.title ?? 'Settings'}
        help={connection.description}
        actions={
          mayConnect && (
            <>
              {test.button}
              <SaveButton editor={editor} />
            </>
          )
        }
      >
        {test.result}
        <Form
          fault={editor.fault ?? test.fault}
          faultFirst
          paired
          secrets={connection.state.secrets}
          readOnly={!editor.mayEdit || !mayConnect}
        >
          <Fields shape={shape} only={names} value={editor.draft} onChange={editor.setDraft} />
        </Form>
      </Section>
      {users && <Section title="Used by">{users}</Section>}
    </Sheet>
  );
}

const tabs = [
  { name: 'settings', label: 'Settings' },
  { name: 'tables', label: 'Tables' },
];

function ConnectionTabs({ connection }: { connection: Connection }) {
  const databases = useShape('DatabaseSource').fields.find(
    ({ name }) => name === 'connection',
  )?.types;
  const hasTables =
    (databases?.includes(connection.type) ?? true) && can(connection.state, 'connect');
  const showsTables = useParams().tab === 'tables' && hasTables;
  return (
    <ItemPage item={connection}>
      {hasTables && (
        <Tabs
          tabs={tabs}
          current={showsTables ? 'tables' : 'settings'}
          base={addressOf(connection)}
        />
      )}
      {showsTables ? (
        <ConnectionTables connection={connection} />
      ) : (
        <ConnectionSettings connection={connection} />
      )}
    </ItemPage>
  );
}

export default function ConnectionPage() {
  const { isNew, query } = useItem('connection');
  return isNew ? (
    <NewConnection />
  ) : (
    <Loaded query={query}>
      {(connection) => <ConnectionTabs key={connection.id} connection={connection} />}
    </Loaded>
  );
}
