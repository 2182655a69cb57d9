import { type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import { Notice } from '@/ui/Notice';
import styles from './Form.module.css';
import { ClaimContext, type Scope, ScopeContext } from './scope';

interface Props extends Scope {
  /** For a form whose buttons are above it. */
  faultFirst?: boolean;
  /** Two short fields to a row, for a form that has a page to itself. */
  paired?: true;
  children: ReactNode;
}

/** Holds fields together. A fault shows at the field that it names, or else below them all. */
export function Form({ children, faultFirst, paired, ...scope }: Props) {
  const [claims, setClaims] = useState(0);
  const claim = useCallback(() => {
    setClaims((count) => count + 1);
    return () => setClaims((count) => count - 1);
  }, []);
  const fieldset = useRef<HTMLFieldSetElement>(null);
  const refusal = scope.patient ? undefined : scope.fault?.detail;
  useEffect(() => {
    if (refusal) {
      fieldset.current
        ?.querySelector('.mantine-InputWrapper-error, [role=alert]')
        ?.scrollIntoView({ block: 'center' });
    }
  }, [refusal, claims]);
  const unclaimed = scope.fault && claims === 0 && (
    <Notice tone={scope.patient ? 'warn' : 'bad'}>{scope.fault.detail}</Notice>
  );
  return (
    <ScopeContext value={scope}>
      <ClaimContext value={claim}>
        <fieldset
          ref={fieldset}
          className={styles.form}
          data-paired={paired}
          disabled={scope.readOnly}
        >
          {faultFirst && unclaimed}
          {children}
          {!faultFirst && unclaimed}
        </fieldset>
      </ClaimContext>
    </ScopeContext>
  );
}
