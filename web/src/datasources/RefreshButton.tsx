import { Button, Menu } from '@mantine/core';
import { RefreshCw, SlidersHorizontal, Upload } from 'lucide-react';
import { Link, useNavigate } from 'react-router-dom';
import { withQuery } from '@/api/client';
import type { Datasource } from '@/api/types';
import { asDraft } from '@/forms/drafts';
import { can } from '@/items/rights';
import { useReferenced } from '@/items/useItem';
import { CancelButton } from '@/runs/CancelButton';
import { LaunchForm } from '@/runs/LaunchForm';
import { isActive } from '@/runs/status';
import { useLaunch } from '@/runs/useRun';
import { openDialog } from '@/ui/dialogs';

function useMayRefresh({ source, state }: Datasource): boolean {
  const { connection: reference } = asDraft(source);
  const connection = useReferenced('connection', reference).item;
  return can(state, 'run') && (source.type === 'derived' || can(connection?.state, 'connect'));
}

/** The way in which this kind of datasource gets newer data, if the user may do that. */
export function RefreshButton({ datasource }: { datasource: Datasource }) {
  const { source, state, path } = datasource;
  const mayRefresh = useMayRefresh(datasource);
  const launch = useLaunch(datasource);
  if (state.last_run && isActive(state.last_run)) {
    return <CancelButton run={state.last_run} />;
  }
  if (source.type === 'upload' && can(state, 'edit')) {
    return (
      <Button
        component={Link}
        to={withQuery('/datasources/upload', { path })}
        leftSection={<Upload size={14} />}
      >
        Replace the file
      </Button>
    );
  }
  return (
    mayRefresh && (
      <Button
        leftSection={<RefreshCw size={14} />}
        loading={launch.isPending}
        onClick={() => launch.mutate({})}
      >
        Refresh
      </Button>
    )
  );
}

/** The other ways to refresh, for the datasource's menu. */
export function RefreshEntries({ datasource }: { datasource: Datasource }) {
  const { source } = datasource;
  const navigate = useNavigate();
  const launch = useLaunch(datasource);
  const form = <LaunchForm item={datasource} onLaunched={(id) => navigate(`/runs/${id}`)} />;
  return (
    useMayRefresh(datasource) && (
      <>
        <Menu.Item
          leftSection={<SlidersHorizontal size={15} />}
          onClick={() => openDialog('Refresh with options', form)}
        >
          Refresh with options…
        </Menu.Item>
        {('incremental' in source || 'append_by_key' in source) && (
          <Menu.Item
            leftSection={<RefreshCw size={15} />}
            onClick={() => launch.mutate({ full: true })}
          >
            Refresh in full
          </Menu.Item>
        )}
      </>
    )
  );
}
