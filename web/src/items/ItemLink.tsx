import { Group, Stack, Text } from '@mantine/core';
import type { ItemRef, Run } from '@/api/types';
import { IconTile } from '@/ui/IconTile';
import { TextLink } from '@/ui/TextLink';
import { addressOf, lookOf } from './kinds';

export function ItemLink({ item }: { item: ItemRef | Run['item'] }) {
  const { icon, tone } = lookOf(item);
  return (
    <Group gap={8} wrap="nowrap" miw={0}>
      <IconTile icon={icon} tone={tone} size={20} />
      <Text truncate title={item.path}>
        {item.id === null ? (
          item.path
        ) : (
          <TextLink quiet to={addressOf({ ...item, id: item.id })}>
            {item.path}
          </TextLink>
        )}
      </Text>
    </Group>
  );
}

/** Each item once. Null for no items, so that Facts leaves the line out. */
export function itemLinks(items: ItemRef[] | undefined) {
  return items?.length ? (
    <Stack gap={4}>
      {[...new Map(items.map((item) => [item.id, item])).values()].map((item) => (
        <ItemLink key={item.id} item={item} />
      ))}
    </Stack>
  ) : null;
}
