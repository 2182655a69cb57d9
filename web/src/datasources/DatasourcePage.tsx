import { Button, Text } from '@mantine/core';
import { SquareTerminal, Workflow } from 'lucide-react';
import { Link, useParams } from 'react-router-dom';
import { withQuery } from '@/api/client';
import type { Datasource } from '@/api/types';
import { BuiltBy } from '@/automation/BuiltBy';
import { useEditableFolders } from '@/catalog/folders';
import { spellName } from '@/code/vocabulary';
import { openNewFlow } from '@/flows/NewFlow';
import { ItemPage } from '@/items/ItemPage';
import { addressOf } from '@/items/kinds';
import { useItem } from '@/items/useItem';
import { RunHistory } from '@/runs/RunsPage';
import { RunState } from '@/runs/RunState';
import { Age } from '@/ui/Age';
import { Loaded } from '@/ui/Loaded';
import { Notice } from '@/ui/Notice';
import { Tabs } from '@/ui/Tabs';
import { Tag } from '@/ui/Tag';
import { TextLink } from '@/ui/TextLink';
import { ContractTab } from './ContractTab';
import { DataTab } from './DataTab';
import { FieldsTab } from './FieldsTab';
import { RefreshButton, RefreshEntries } from './RefreshButton';
import { SettingsTab } from './SettingsTab';
import { SnapshotsTab } from './SnapshotsTab';

const RunsTab = ({ datasource }: { datasource: Datasource }) => <RunHistory item={datasource.id} />;

const dataTab = { name: 'data', label: 'Data', Tab: DataTab };

function tabsOf({ state }: Datasource) {
  return [
    dataTab,
    { name: 'fields', label: 'Fields', Tab: FieldsTab },
    { name: 'contract', label: 'Contract', Tab: ContractTab },
    ...(state.snapshot ? [{ name: 'snapshots', label: 'Snapshots', Tab: SnapshotsTab }] : []),
    ...(state.last_run ? [{ name: 'runs', label: 'Runs', Tab: RunsTab }] : []),
    { name: 'settings', label: 'Settings', Tab: SettingsTab },
  ];
}

function Troubles({ datasource }: { datasource: Datasource }) {
  const run = datasource.state.last_run;
  return (
    <>
      {run?.status === 'FAILURE' && (
        <Notice tone="bad" band action={<TextLink to={`/runs/${run.id}`}>See the run</TextLink>}>
          {run.error}
        </Notice>
      )}
      <BuiltBy datasource={datasource} />
    </>
  );
}

function DatasourceTabs({ datasource }: { datasource: Datasource }) {
  const { state } = datasource;
  const wanted = useParams().tab;
  const tabs = tabsOf(datasource);
  const { name, Tab } = tabs.find((tab) => tab.name === wanted) ?? dataTab;
  const mayCreate = useEditableFolders().length > 0;

  const query = withQuery('/sql-scripts/new', {
    folder: state.folder,
    sql: `SELECT *\nFROM ${spellName(state.name)}`,
  });
  return (
    <ItemPage
      item={datasource}
      tags={state.tag && <Tag tone="accent">{state.tag}</Tag>}
      actions={
        <>
          <RefreshButton datasource={datasource} />
          <Button component={Link} to={query} leftSection={<SquareTerminal size={14} />}>
            Query
          </Button>
          {mayCreate && (
            <Button
              leftSection={<Workflow size={14} />}
              onClick={() => openNewFlow(state.folder, datasource)}
            >
              Use in a flow
            </Button>
          )}
        </>
      }
      menu={<RefreshEntries datasource={datasource} />}
    >
      <Troubles datasource={datasource} />
      <Tabs tabs={tabs} current={name} base={addressOf(datasource)}>
        {state.last_run && (
          <TextLink quiet to={`/runs/${state.last_run.id}`}>
            <RunState run={state.last_run} />
          </TextLink>
        )}
        {state.snapshot && (
          <Text c="dimmed" fz={12} truncate>
            Written <Age of={state.snapshot.created_at} />
          </Text>
        )}
      </Tabs>
      <Tab datasource={datasource} />
    </ItemPage>
  );
}

export default function DatasourcePage() {
  return (
    <Loaded query={useItem('datasource').query}>
      {(datasource) => <DatasourceTabs key={datasource.id} datasource={datasource} />}
    </Loaded>
  );
}
