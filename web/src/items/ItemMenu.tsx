import { Menu } from '@mantine/core';
import { Activity, Ellipsis, History, PenLine, Trash2, Waypoints } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router-dom';
import { api } from '@/api/client';
import type { Item, ItemRef } from '@/api/types';
import { confirm, openDialog } from '@/ui/dialogs';
import { IconButton } from '@/ui/IconButton';
import { notifyWarning } from '@/ui/notify';
import { addressOf, kinds } from './kinds';
import { NameForm } from './NameForm';
import { can } from './rights';
import { leaveFreely } from './UnsavedGuard';
import { Versions } from './Versions';

export function ItemMenu({ item, children }: { item: Item; children?: ReactNode }) {
  const navigate = useNavigate();
  const mayEdit = can(item.state, 'edit');

  function rename() {
    openDialog(
      'Rename, move or describe',
      <NameForm verb="Save" item={item} submit={(names) => api.patch(addressOf(item), names)} />,
    );
  }

  function remove() {
    confirm({
      title: `Delete “${item.state.name}”?`,
      message: 'It goes for everyone, with all its versions. This cannot be undone.',
      verb: 'Delete',
      danger: true,
      submit: async () => {
        const answer = await api.delete<{ read_by: ItemRef[] }>(addressOf(item));
        navigate(`/${kinds[item.kind].route}`, leaveFreely);
        return answer.read_by.map(({ path }) => path);
      },
      onDone: (readers) => {
        if (readers.length > 0) {
          notifyWarning(
            `These read what was deleted, and need another input: ${readers.join(', ')}`,
          );
        }
      },
    });
  }

  return (
    <Menu>
      <Menu.Target>
        <IconButton icon={Ellipsis} label="More" />
      </Menu.Target>
      <Menu.Dropdown>
        {children}
        {mayEdit && (
          <Menu.Item leftSection={<PenLine size={15} />} onClick={rename}>
            Rename or move…
          </Menu.Item>
        )}
        <Menu.Item
          leftSection={<History size={15} />}
          onClick={() => openDialog('Versions', <Versions item={item} />, 820)}
        >
          Versions
        </Menu.Item>
        <Menu.Item
          component={Link}
          to={`/map?item=${item.id}`}
          leftSection={<Waypoints size={15} />}
        >
          Show in data map
        </Menu.Item>
        {item.state.last_run && (
          <Menu.Item
            component={Link}
            to={`/runs?item=${item.id}`}
            leftSection={<Activity size={15} />}
          >
            Run history
          </Menu.Item>
        )}
        {mayEdit && (
          <>
            <Menu.Divider />
            <Menu.Item c="var(--bad)" leftSection={<Trash2 size={15} />} onClick={remove}>
              Delete…
            </Menu.Item>
          </>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}
