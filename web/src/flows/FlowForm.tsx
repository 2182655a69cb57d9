import { Button, Stack, Text, Title } from '@mantine/core';
import { Fields } from '@/forms/Fields';
import { Form } from '@/forms/Form';
import { useKindShape } from '@/forms/shapes';
import { itemLinks } from '@/items/ItemLink';
import { LastRun } from '@/runs/LastRun';
import { Facts } from '@/ui/Facts';
import { Notice } from '@/ui/Notice';
import { type FlowDraft, flowSettings } from './graph';
import type { FlowEditor } from './useFlowEditor';

/** What the panel shows while no single step is selected. */
export function FlowForm({ editor }: { editor: FlowEditor }) {
  const { flow, draft, check, selected } = editor;
  const shape = useKindShape('flow');
  const errors = check.data?.errors ?? [];
  return (
    <>
      <div>
        <Title order={2}>
          {selected.length > 1 ? `${selected.length} steps are selected` : 'This flow'}
        </Title>
        <Text c="dimmed">
          {flow.description ?? 'Select a step to see its settings and its rows.'}
        </Text>
      </div>
      <Stack gap={6} display={errors.some(({ node }) => node) ? undefined : 'none'}>
        {errors.map(
          ({ node, detail }, index) =>
            node && (
              <Notice
                key={index}
                tone="warn"
                action={
                  <Button
                    size="compact-xs"
                    aria-label={`Show ${node}`}
                    onClick={() => editor.select([node])}
                  >
                    Show
                  </Button>
                }
              >
                {detail}
              </Notice>
            ),
        )}
      </Stack>
      <Facts
        facts={{
          Inputs: itemLinks(flow.state.reads),
          'Writes to': itemLinks(flow.state.writes),
          'Last run': flow.state.last_run && <LastRun run={flow.state.last_run} />,
        }}
      />
      <Form
        fault={draft.nodes.length > 0 ? errors.find(({ node }) => !node) : undefined}
        patient
        readOnly={!editor.mayEdit}
      >
        <Fields
          shape={shape}
          only={[...flowSettings]}
          value={draft}
          onChange={(changed) => editor.change(() => changed as FlowDraft, 'settings')}
        />
      </Form>
    </>
  );
}
