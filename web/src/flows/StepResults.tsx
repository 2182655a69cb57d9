import { SegmentedControl } from '@mantine/core';
import { useState } from 'react';
import { FlowSql } from './FlowSql';
import type { Step } from './graph';
import { StepPreview } from './StepPreview';
import type { FlowEditor } from './useFlowEditor';

/** The two tabs below the canvas. */
export function StepResults(props: { editor: FlowEditor; step?: Step }) {
  const [tab, setTab] = useState('Rows');
  const Shown = tab === 'Rows' ? StepPreview : FlowSql;
  return (
    <Shown {...props}>
      <SegmentedControl
        aria-label="What to show"
        size="xs"
        data={['Rows', 'SQL']}
        value={tab}
        onChange={setTab}
      />
    </Shown>
  );
}
