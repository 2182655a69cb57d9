import {
  Box,
  ChartColumn,
  FileCode,
  ListOrdered,
  type LucideIcon,
  Plug,
  SquareTerminal,
  Table2,
  Workflow,
  Zap,
} from 'lucide-react';
import type { Kind } from '@/api/types';
import { labelOf } from '@/ui/format';
import type { Tone } from '@/ui/Tag';

interface KindLook {
  /** Under /api, and in the app's own addresses. */
  route: string;
  title: string;
  plural: string;
  icon: LucideIcon;
  tone: Tone;
  /** What an empty list says. */
  about: string;
}

export const kinds = {
  datasource: {
    route: 'datasources',
    title: 'Datasource',
    plural: 'Datasources',
    icon: Table2,
    tone: 'good',
    about:
      'A datasource is a table in the catalog. Import one from a database, or drop a file here.',
  },
  flow: {
    route: 'flows',
    title: 'Flow',
    plural: 'Flows',
    icon: Workflow,
    tone: 'accent',
    about: 'A flow cleans, joins and sums up datasources step by step, and writes the result.',
  },
  sql_script: {
    route: 'sql-scripts',
    title: 'SQL script',
    plural: 'SQL scripts',
    icon: SquareTerminal,
    tone: 'violet',
    about: 'A SQL script is a saved query, which can also write its result to a datasource.',
  },
  script: {
    route: 'scripts',
    title: 'Script',
    plural: 'Scripts',
    icon: FileCode,
    tone: 'violet',
    about: 'A script derives datasources with Python or R, in a sandbox.',
  },
  flow_group: {
    route: 'flow-groups',
    title: 'Flow group',
    plural: 'Flow groups',
    icon: ListOrdered,
    tone: 'accent',
    about: 'A flow group runs imports, flows and scripts step by step, and can mail the result.',
  },
  automation: {
    route: 'automations',
    title: 'Automation',
    plural: 'Automations',
    icon: Zap,
    tone: 'warn',
    about: 'An automation runs a flow, a script or a group whenever a datasource gets new data.',
  },
  saved_view: {
    route: 'saved-views',
    title: 'Saved view',
    plural: 'Saved views',
    icon: ChartColumn,
    tone: 'warn',
    about: 'Filter, pivot or chart a datasource, and choose Save view to keep those settings.',
  },
  connection: {
    route: 'connections',
    title: 'Connection',
    plural: 'Connections',
    icon: Plug,
    tone: 'plain',
    about: 'A connection holds the address of a database or file store, and how to sign in to it.',
  },
} satisfies Record<Kind, KindLook>;

export const kindList = Object.keys(kinds) as Kind[];

/** A run may be of something that is no item, such as a Pushmail. */
export function lookOf({ kind }: { kind: string }): Omit<KindLook, 'plural' | 'about'> {
  return kinds[kind as Kind] ?? { route: 'items', title: labelOf(kind), icon: Box, tone: 'plain' };
}

/** An item's page in the app, which is also its route in the API. */
export const addressOf = (item: { kind: string; id: number }) =>
  `/${lookOf(item).route}/${item.id}`;
