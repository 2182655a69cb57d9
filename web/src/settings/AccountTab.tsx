import { Button, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { api } from '@/api/client';
import { useUser } from '@/session/session';
import { DialogForm, openDialog } from '@/ui/dialogs';
import { Facts } from '@/ui/Facts';
import { notifyDone } from '@/ui/notify';
import { Section, Sheet } from '@/ui/Page';

function PasswordForm({ id }: { id: number }) {
  const [current, setCurrent] = useInputState('');
  const [password, setPassword] = useInputState('');
  const [again, setAgain] = useInputState('');
  const fresh = { type: 'password', autoComplete: 'new-password' };
  return (
    <DialogForm
      verb="Change"
      disabled={!password || password !== again}
      submit={() => api.patch(`/users/${id}`, { current_password: current, password })}
      onDone={() => notifyDone('Your password is changed.')}
    >
      <TextInput
        label="Current password"
        type="password"
        autoComplete="current-password"
        data-autofocus
        value={current}
        onChange={setCurrent}
      />
      <TextInput {...fresh} label="New password" value={password} onChange={setPassword} />
      <TextInput
        {...fresh}
        label="The same again"
        error={!password.startsWith(again) && 'The two passwords differ.'}
        value={again}
        onChange={setAgain}
      />
    </DialogForm>
  );
}

function EmailForm({ id, current }: { id: number; current: string }) {
  const [email, setEmail] = useInputState(current);
  return (
    <DialogForm verb="Change" submit={() => api.patch(`/users/${id}`, { email })}>
      <TextInput
        label="Email"
        type="email"
        description="Send it to me mails an output here."
        data-autofocus
        value={email}
        onChange={setEmail}
      />
    </DialogForm>
  );
}

export function AccountTab() {
  const { id, name, email, admin } = useUser();
  return (
    <Sheet>
      <Section
        title="Your account"
        actions={
          <>
            <Button
              onClick={() =>
                openDialog('Change your email address', <EmailForm id={id} current={email ?? ''} />)
              }
            >
              Change email
            </Button>
            <Button onClick={() => openDialog('Change your password', <PasswordForm id={id} />)}>
              Change password
            </Button>
          </>
        }
      >
        <Facts
          facts={{
            Name: name,
            Email: email ?? 'None',
            Role: admin ? 'Administrator' : 'User',
          }}
        />
      </Section>
    </Sheet>
  );
}
