import { Button, Group, Select } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { Plus, Sparkles, SquarePen } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { Link } from 'react-router-dom';
import { useGet } from '@/api/hooks';
import type { List, Model } from '@/api/types';
import { useEditableFolders } from '@/catalog/folders';
import { can } from '@/items/rights';
import { Empty } from '@/ui/Empty';
import { Loaded } from '@/ui/Loaded';
import { Page } from '@/ui/Page';
import styles from './Assistant.module.css';
import { Composer } from './Composer';
import { ask, startOver, useConversation } from './conversation';
import { ExchangeView } from './ExchangeView';

const starters = ['What data is there?', 'What could you build?'];

function NoModel() {
  const mayAdd = useEditableFolders().some((folder) => can(folder, 'connect'));
  const add = (
    <Button
      component={Link}
      to="/connections/new?type=llm"
      variant="filled"
      leftSection={<Plus size={14} />}
    >
      Connect a model
    </Button>
  );
  return (
    <Empty
      icon={Sparkles}
      tone="violet"
      title="The assistant needs a language model"
      action={mayAdd && add}
    >
      {mayAdd
        ? 'Add a connection to any OpenAI-compatible API, hosted or on your own machine.'
        : 'Ask an administrator to add a connection to one, and to grant you CONNECT on its folder.'}{' '}
      Until then, nothing is sent anywhere.
    </Empty>
  );
}

function Welcome({ onAsk }: { onAsk: (question: string) => void }) {
  const buttons = starters.map((question) => (
    <Button key={question} onClick={() => onAsk(question)}>
      {question}
    </Button>
  ));
  return (
    <Empty
      icon={Sparkles}
      tone="violet"
      title="Ask about your data, or for something to build"
      action={
        <Group gap={8} justify="center">
          {buttons}
        </Group>
      }
    >
      The assistant sees only what you may view, and shows the SQL behind each answer. It can
      propose a table, a flow, a script or an automation, and nothing changes until you apply that.
    </Empty>
  );
}

function Chat({ model }: { model: Model }) {
  const conversation = useConversation();
  const last = conversation.at(-1);
  const newest = useRef<HTMLDivElement>(null);
  const progress = `${last?.key} ${last?.steps.length} ${Boolean(last?.stop)}`;
  useEffect(() => {
    newest.current?.scrollIntoView({ block: 'end' });
  }, [progress]);

  const onAsk = (question: string) => void ask(model.id, question);
  return (
    <>
      <div className={styles.scrolled}>
        {last ? (
          <div ref={newest} className={styles.conversation} role="log" aria-label="Conversation">
            {conversation.map((one) => (
              <ExchangeView
                key={one.key}
                exchange={one}
                onRetry={one === last ? () => void ask(model.id, one.question, one) : undefined}
              />
            ))}
          </div>
        ) : (
          <Welcome onAsk={onAsk} />
        )}
      </div>
      <Composer model={model} onAsk={onAsk} onStop={last?.stop} />
    </>
  );
}

export default function AssistantPage() {
  const query = useGet<List<Model>>('/assistant/models');
  const [chosen, choose] = useLocalStorage<string | null>({
    key: 'assistant-model',
    getInitialValueInEffect: false,
  });
  const models = query.data?.items ?? [];
  const model = models.find(({ path }) => path === chosen) ?? models[0];
  const hasBegun = useConversation().length > 0;
  return (
    <Page
      title="Assistant"
      actions={
        <>
          {models.length > 1 && (
            <Select
              aria-label="Model"
              data={models.map(({ path }) => path)}
              value={model?.path}
              onChange={choose}
            />
          )}
          {hasBegun && (
            <Button leftSection={<SquarePen size={14} />} onClick={startOver}>
              New chat
            </Button>
          )}
        </>
      }
    >
      <Loaded query={query}>{() => (model ? <Chat model={model} /> : <NoModel />)}</Loaded>
    </Page>
  );
}
