import { Suspense, useState } from 'react';
import type { Draft } from '@/api/types';
import { isWhole } from '@/forms/drafts';
import { Fields } from '@/forms/Fields';
import { Form } from '@/forms/Form';
import type { Scope } from '@/forms/scope';
import { useShape } from '@/forms/shapes';
import { DialogForm, openDialog } from '@/ui/dialogs';
import { Loading } from '@/ui/Loaded';

interface Props {
  pushmail: Draft;
  template: Scope['template'];
  onDone: (pushmail: Draft) => void;
}

function PushmailForm({ pushmail, template, onDone }: Props) {
  const shape = useShape('Pushmail');
  const [draft, setDraft] = useState(pushmail);

  return (
    <DialogForm
      verb="Done"
      disabled={!isWhole(shape, draft)}
      submit={() => Promise.resolve(draft)}
      onDone={onDone}
    >
      <Form template={template} paired>
        <Fields shape={shape} value={draft} onChange={setDraft} />
      </Form>
    </DialogForm>
  );
}

/** It is saved with its group. */
export function editPushmail(props: Props) {
  const form = (
    <Suspense fallback={<Loading />}>
      <PushmailForm {...props} />
    </Suspense>
  );
  openDialog('Pushmail', form, 640);
}
