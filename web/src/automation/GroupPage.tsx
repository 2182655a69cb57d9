import { Text, Title } from '@mantine/core';
import { useState } from 'react';
import type { FlowGroup } from '@/api/types';
import { PathInput } from '@/catalog/PathInput';
import { pick } from '@/forms/drafts';
import { Fields } from '@/forms/Fields';
import { Form } from '@/forms/Form';
import { useKindShape } from '@/forms/shapes';
import { itemLinks } from '@/items/ItemLink';
import { ItemPage } from '@/items/ItemPage';
import { NewItemPage } from '@/items/NewItemPage';
import { SaveButton } from '@/items/SaveButton';
import { useItem } from '@/items/useItem';
import { useItemEditor } from '@/items/useItemEditor';
import { CancelButton } from '@/runs/CancelButton';
import { LastRun } from '@/runs/LastRun';
import { RunButton } from '@/runs/RunButton';
import { RunPanel } from '@/runs/RunPanel';
import { isActive } from '@/runs/status';
import { useRun } from '@/runs/useRun';
import { Facts } from '@/ui/Facts';
import { Loaded } from '@/ui/Loaded';
import { ErrorNotice, Notice } from '@/ui/Notice';
import { Across, Down, Sheet, SidePanel } from '@/ui/Page';
import { useSearchParam } from '@/ui/useSearchParam';
import { useCellStates, useGroupParams } from './cells';
import { type Grid, GroupGrid } from './GroupGrid';

function NewGroup() {
  const [folder] = useSearchParam('folder');
  const [path, setPath] = useState('');
  const [steps, setSteps] = useState<Grid>([]);
  return (
    <NewItemPage
      kind="flow_group"
      title="New flow group"
      verb="Create"
      document={{ path, steps }}
      isDirty={steps.length > 0}
    >
      <PathInput folder={folder} value={path} onChange={setPath} />
      <div data-wide>
        <GroupGrid steps={steps} onChange={setSteps} template={{ flow: path }} />
      </div>
    </NewItemPage>
  );
}

/** The last run's cells, if that was a run of the steps as they stand. */
function useStates(group: FlowGroup, steps: Grid) {
  const states = useCellStates(group.state.last_run);
  const isSame =
    states?.length === steps.length &&
    states.every(
      (cells, step) =>
        cells.length === steps[step]?.length &&
        cells.every(({ item, type }, index) => {
          const run = steps[step]?.[index]?.run;
          return item ? item.path === run : (type === 'pushmail') === (run === undefined);
        }),
    );
  return isSame ? states : undefined;
}

function SavedGroup({ group }: { group: FlowGroup }) {
  const shape = useKindShape('flow_group');
  const editor = useItemEditor(group, (stored) => pick(stored, ['steps', 'params', 'zone']));
  const { draft, setDraft } = editor;
  const { last_run: run, trigger, name } = group.state;
  const steps = draft.steps as Grid;
  const states = useStates(group, steps);
  const params = useGroupParams(draft);
  // A dry run is not the group's last run, so the grid does not follow it.
  const [launched, setLaunched] = useState<number>();
  const dryRun = useRun(launched).data?.dry_run ? launched : undefined;
  return (
    <ItemPage
      item={group}
      actions={
        <>
          <SaveButton editor={editor} quiet />
          {run && isActive(run) ? (
            <CancelButton run={run} />
          ) : (
            <RunButton
              item={group}
              verb="Run"
              editor={{ ...editor, draft: { params } }}
              onLaunched={setLaunched}
            />
          )}
        </>
      }
    >
      <ErrorNotice band error={editor.fault} />
      {run?.status === 'FAILURE' && (
        <Notice tone="bad" band>
          {run.error}
        </Notice>
      )}
      <Across>
        <Down>
          {dryRun ? (
            <RunPanel id={dryRun} onClose={() => setLaunched(undefined)} />
          ) : (
            <Sheet width={1040}>
              <GroupGrid
                steps={steps}
                onChange={
                  editor.mayEdit ? (next) => setDraft({ ...draft, steps: next }) : undefined
                }
                states={states}
                template={{ flow: name, params: draft.params, zone: draft.zone }}
              />
            </Sheet>
          )}
        </Down>
        <SidePanel label="Settings">
          <div>
            <Title order={2}>This group</Title>
            <Text c="dimmed">
              {group.description ?? 'Its steps run in order, and a step’s cells side by side.'}
            </Text>
          </div>
          <Facts
            facts={{
              Schedule: trigger && `${trigger.description} (${trigger.zone})`,
              'Run by': itemLinks(group.state.run_by),
              'Last run': run && <LastRun run={run} />,
            }}
          />
          <Form readOnly={!editor.mayEdit}>
            <Fields shape={shape} only={['params', 'zone']} value={draft} onChange={setDraft} />
          </Form>
        </SidePanel>
      </Across>
    </ItemPage>
  );
}

export default function GroupPage() {
  const { isNew, query } = useItem('flow_group');
  return isNew ? (
    <NewGroup />
  ) : (
    <Loaded query={query}>{(group) => <SavedGroup key={group.id} group={group} />}</Loaded>
  );
}
