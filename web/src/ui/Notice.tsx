import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { withCode } from './withCode';
import styles from './tones.module.css';

const icons = { accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface Props {
  tone: keyof typeof icons;
  action?: ReactNode;
  /** A band across a page, rather than a box within it. */
  band?: boolean;
  children: ReactNode;
}

export function Notice({ tone, action, band, children }: Props) {
  const Icon = icons[tone];
  return (
    <div
      className={styles.notice}
      data-tone={tone}
      data-band={band || undefined}
      role={tone === 'bad' ? 'alert' : 'status'}
    >
      <Icon size={15} />
      <div className={styles.message}>
        {typeof children === 'string' ? withCode(children) : children}
      </div>
      {action}
    </div>
  );
}

export function ErrorNotice({
  error,
  band,
}: {
  error?: { detail: string } | null;
  band?: boolean;
}) {
  return error ? (
    <Notice tone="bad" band={band}>
      {error.detail}
    </Notice>
  ) : null;
}
