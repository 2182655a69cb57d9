import { Menu, Text } from '@mantine/core';
import { Braces } from 'lucide-react';
import { useComputed } from '@/api/hooks';
import { IconButton } from '@/ui/IconButton';

const common = {
  Today: '{today}',
  Yesterday: '{yesterday}',
  'This week’s Monday': '{start_of_week}',
  'This month': '{today:yyyy-MM}',
  'Last month': '{start_of_month-1m:yyyy-MM}',
  'Last month, in words': '{start_of_month-1m:MMMM yyyy}',
  'Last month’s last day': '{start_of_month-1d}',
  'Date and time': '{datetime}',
};

interface Props {
  /** What the server needs to resolve a placeholder. */
  context: object;
  onPick: (placeholder: string) => void;
}

function Entries({ context, onPick }: Props) {
  const template = Object.values(common).join('|');
  const { data } = useComputed<{ text: string }>('/placeholders/resolve', { ...context, template });
  const examples = data?.text.split('|');
  return Object.entries(common).map(([label, placeholder], index) => (
    <Menu.Item
      key={label}
      rightSection={
        <Text c="dimmed" fz={12} aria-hidden>
          {examples?.[index]}
        </Text>
      }
      onClick={() => onPick(placeholder)}
    >
      {label}
    </Menu.Item>
  ));
}

/** Offers the usual dates, which also show how any other is written. */
export function PlaceholderMenu(props: Props) {
  return (
    <Menu width={300}>
      <Menu.Target>
        <IconButton small icon={Braces} label="Add a placeholder" />
      </Menu.Target>
      <Menu.Dropdown>
        <Entries {...props} />
      </Menu.Dropdown>
    </Menu>
  );
}
