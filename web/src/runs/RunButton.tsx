import { Button, Menu } from '@mantine/core';
import { ChevronDown, FlaskConical, Play, Server, SlidersHorizontal } from 'lucide-react';
import type { Item } from '@/api/types';
import { asDraft, isDraft } from '@/forms/drafts';
import { can } from '@/items/rights';
import { openDialog } from '@/ui/dialogs';
import { LaunchForm } from './LaunchForm';
import { type Launch, useLaunch } from './useRun';

interface Props {
  item: Item;
  verb: string;
  /** A run is of the saved version, so what is on the page is saved first. */
  editor: {
    save: (then: () => void) => void;
    isSaving: boolean;
    draft: { params?: unknown; production_engine?: unknown };
  };
  /** A flow with no Output node is asked where its last step goes. */
  publish?: boolean;
  quiet?: boolean;
  onLaunched: (runId: number) => void;
}

export function RunButton({ item, verb, editor, publish, quiet, onLaunched }: Props) {
  const launch = useLaunch(item, onLaunched);
  const hasProduction = Boolean(editor.draft.production_engine);
  const usual: Launch = hasProduction ? { engine: 'editor' } : {};
  const ask = (how: Launch) =>
    editor.save(() =>
      openDialog(
        publish ? 'Publish the last step' : 'Run with options',
        <LaunchForm
          item={item}
          params={editor.draft.params}
          publish={publish}
          engine={how.engine}
          dry={how.dry_run}
          onLaunched={onLaunched}
        />,
      ),
    );
  const lacksValue = Object.values(asDraft(editor.draft.params)).some(
    (param) => isDraft(param) && param.default === undefined,
  );
  const run = (how: Launch) =>
    publish || lacksValue ? ask(how) : editor.save(() => launch.mutate(how));
  const button = { variant: quiet ? 'default' : 'filled', disabled: editor.isSaving };
  if (!can(item.state, 'run')) {
    return null;
  }
  return (
    <Button.Group>
      <Button
        {...button}
        leftSection={<Play size={13} />}
        loading={launch.isPending}
        onClick={() => run(usual)}
      >
        {verb}
      </Button>
      <Menu>
        <Menu.Target>
          <Button {...button} px={6} ml={quiet ? 0 : 1} aria-label="Other ways to run">
            <ChevronDown size={14} />
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item
            leftSection={<FlaskConical size={15} />}
            onClick={() => run({ ...usual, dry_run: true })}
          >
            Dry run
          </Menu.Item>
          <Menu.Item leftSection={<SlidersHorizontal size={15} />} onClick={() => ask(usual)}>
            Run with options…
          </Menu.Item>
          {hasProduction && (
            <Menu.Item leftSection={<Server size={15} />} onClick={() => run({})}>
              Run now with the production engine
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
    </Button.Group>
  );
}
