import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import { api } from '@/api/client';
import { useChange } from '@/api/hooks';
import type { Draft, Fault, Item, Kind } from '@/api/types';
import { Form } from '@/forms/Form';
import type { Scope } from '@/forms/scope';
import { Page, Sheet } from '@/ui/Page';
import { addressOf, kinds } from './kinds';
import { leaveFreely, UnsavedGuard } from './UnsavedGuard';

interface Props {
  kind: Kind;
  title: string;
  verb: string;
  document: Draft;
  /** Something was entered that leaving would lose. */
  isDirty: boolean;
  scope?: Scope;
  /** A fault from something else than saving, such as a test. */
  fault?: Fault | null;
  /** Stands before the button that saves. */
  action?: ReactNode;
  children: ReactNode;
}

/** A form that makes an item, and then opens it. */
export function NewItemPage({
  kind,
  title,
  verb,
  document,
  isDirty,
  scope,
  fault,
  action,
  children,
}: Props) {
  const navigate = useNavigate();
  const create = useChange((sent: Draft) => api.post<Item>(`/${kinds[kind].route}`, sent), {
    inPlace: true,
    onSuccess: (item) => navigate(addressOf(item), leaveFreely),
  });
  return (
    <Page title={title}>
      <Sheet width={680}>
        <Form {...scope} paired fault={create.error ?? fault}>
          {children}
        </Form>
        <Group gap={8} justify="flex-end" mt={-8}>
          {action}
          <Button
            variant="filled"
            disabled={!document.path}
            loading={create.isPending}
            onClick={() => create.mutate(document)}
          >
            {verb}
          </Button>
        </Group>
      </Sheet>
      <UnsavedGuard when={isDirty} />
    </Page>
  );
}
