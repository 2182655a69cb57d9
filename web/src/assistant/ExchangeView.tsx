import { Button, Loader } from '@mantine/core';
import { Notice } from '@/ui/Notice';
import styles from './Assistant.module.css';
import type { Exchange } from './conversation';
import { ModelText } from './ModelText';
import { ProposalCard } from './ProposalCard';
import { StepView } from './StepView';

interface Props {
  exchange: Exchange;
  onRetry?: () => void;
}

export function ExchangeView({ exchange, onRetry }: Props) {
  const { question, steps, stop, answer, fault } = exchange;
  const retry = onRetry && (
    <Button size="compact-sm" my={-3} onClick={onRetry}>
      Try again
    </Button>
  );
  return (
    <article className={styles.exchange} aria-label={question}>
      <p className={styles.question}>{question}</p>
      {steps.map((step, index) => (
        <StepView key={index} step={step} />
      ))}
      {stop && (
        <div className={styles.step} role="status">
          <Loader size={13} /> Thinking…
        </div>
      )}
      {answer && <ModelText text={answer.text} />}
      {answer?.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {answer?.proposal && <ProposalCard exchange={exchange} proposal={answer.proposal} />}
      {!stop && !answer && (
        <Notice tone={fault ? 'bad' : 'accent'} action={retry}>
          {fault?.detail ?? 'You stopped it.'}
        </Notice>
      )}
    </article>
  );
}
