import { Button, Menu } from '@mantine/core';
import {
  ChevronDown,
  Database,
  Files,
  FolderPlus,
  type LucideIcon,
  Plus,
  Upload,
} from 'lucide-react';
import { useNavigate } from 'react-router-dom';
import { withQuery } from '@/api/client';
import type { Kind } from '@/api/types';
import { openNewFlow } from '@/flows/NewFlow';
import { kinds } from '@/items/kinds';
import { can } from '@/items/rights';
import { openNewScript } from '@/scripts/NewScript';
import { useUser } from '@/session/session';
import { openDialog } from '@/ui/dialogs';
import { inSentence } from '@/ui/format';
import { FolderForm } from './FolderForm';
import { useFolderList } from './folders';

interface Entry {
  kind?: Kind;
  label: string;
  icon: LucideIcon;
  open: () => void;
}

/** What the user may make in a folder, or without one anywhere. */
function useNewEntries(folder?: string): Entry[] {
  const navigate = useNavigate();
  const user = useUser();
  const folders = useFolderList();
  const mayImport = folders.some((one) => can(one, 'connect'));
  const editable = folders.filter((one) => can(one, 'edit') && (folder ?? one.path) === one.path);
  const go = (address: string, type?: string) => () =>
    navigate(withQuery(address, { type, folder }));

  const entries: (Entry | false)[] = [
    mayImport && {
      kind: 'datasource',
      label: 'Datasource from a database',
      icon: Database,
      open: go('/datasources/new', 'database'),
    },
    mayImport && {
      kind: 'datasource',
      label: 'Datasource from a folder of files',
      icon: Files,
      open: go('/datasources/new', 'files'),
    },
    { kind: 'datasource', label: 'Upload a file', icon: Upload, open: go('/datasources/upload') },
    {
      kind: 'datasource',
      label: 'Other datasource',
      icon: kinds.datasource.icon,
      open: go('/datasources/new', mayImport ? 'api' : 'derived'),
    },
    { kind: 'flow', label: 'Flow', icon: kinds.flow.icon, open: () => openNewFlow(folder) },
    {
      kind: 'sql_script',
      label: 'SQL query',
      icon: kinds.sql_script.icon,
      open: go('/sql-scripts/new'),
    },
    Boolean(user.admin || user.can_script) && {
      kind: 'script',
      label: 'Script',
      icon: kinds.script.icon,
      open: () => openNewScript(folder),
    },
    {
      kind: 'flow_group',
      label: 'Flow group',
      icon: kinds.flow_group.icon,
      open: go('/flow-groups/new'),
    },
    {
      kind: 'automation',
      label: 'Automation',
      icon: kinds.automation.icon,
      open: go('/automations/new'),
    },
    editable.some((one) => can(one, 'connect')) && {
      kind: 'connection',
      label: 'Connection',
      icon: kinds.connection.icon,
      open: go('/connections/new'),
    },
    {
      label: 'Folder',
      icon: FolderPlus,
      open: () => openDialog('New folder', <FolderForm parent={folder} />),
    },
  ];
  return editable.length > 0 ? entries.filter((entry) => entry !== false) : [];
}

export function NewMenu({ kind, folder }: { kind?: Kind; folder?: string }) {
  const entries = useNewEntries(folder).filter((entry) => !kind || entry.kind === kind);
  const [first] = entries;
  const button = { variant: 'filled', leftSection: <Plus size={14} /> };
  if (!first) {
    return null;
  }
  if (entries.length === 1) {
    return (
      <Button {...button} onClick={first.open}>
        New {inSentence(first.label)}
      </Button>
    );
  }
  return (
    <Menu>
      <Menu.Target>
        <Button {...button} rightSection={<ChevronDown size={13} />}>
          New
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {entries.map(({ label, icon: Icon, open }) => (
          <Menu.Item key={label} leftSection={<Icon size={15} />} onClick={open}>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
