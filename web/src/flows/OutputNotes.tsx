import { Button, Paper, Stack, Text } from '@mantine/core';
import { Send } from 'lucide-react';
import { asDraft } from '@/forms/drafts';
import { can } from '@/items/rights';
import { deliveryFacts } from '@/runs/delivery';
import { useLaunch } from '@/runs/useRun';
import { useUser } from '@/session/session';
import { Facts } from '@/ui/Facts';
import type { Step } from './graph';
import type { FlowEditor } from './useFlowEditor';

interface Props {
  editor: FlowEditor;
  step: Step;
  onLaunched: (runId: number) => void;
}

function SendToMe({ editor, step, onLaunched }: Props) {
  const { email } = useUser();
  const launch = useLaunch(editor.flow, onLaunched);
  if (asDraft(step.to).type !== 'email' || !can(editor.flow.state, 'run')) {
    return null;
  }
  return (
    <Stack gap={5}>
      <Button
        leftSection={<Send size={14} />}
        disabled={!email}
        loading={launch.isPending}
        onClick={() => editor.save(() => launch.mutate({ send_to_me: step.id, engine: 'editor' }))}
      >
        Send it to me
      </Button>
      <Text c="dimmed" fz={12} lh={1.35}>
        {email
          ? `Mails the real attachment to ${email} alone, and writes nothing.`
          : 'Give your account an email address first, in its settings.'}
      </Text>
    </Stack>
  );
}

/** Under an Output's form: the names that a run would write now, and a way to try an email. */
export function OutputNotes(props: Props) {
  const planned = props.editor.check.data?.outputs?.find(({ node }) => node === props.step.id);
  const facts = deliveryFacts(planned ?? {});
  return (
    <>
      {Object.values(facts).some(Boolean) && (
        <Paper
          component="section"
          aria-label="If it ran now"
          bd="1px solid var(--line)"
          bg="var(--sunken)"
          radius={8}
          p={10}
          fz={12}
        >
          <Text fw={550} fz={12} mb={6}>
            If it ran now
          </Text>
          <Facts facts={facts} />
        </Paper>
      )}
      <SendToMe {...props} />
    </>
  );
}
