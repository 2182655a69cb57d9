import type { ComponentType } from 'react';
import { createBrowserRouter, type RouteObject } from 'react-router-dom';
import { FolderPage } from '@/catalog/FolderPage';
import { KindPage } from '@/catalog/KindPage';
import { SearchPage } from '@/catalog/SearchPage';
import { HomePage } from '@/home/HomePage';
import { ItemRedirect } from '@/items/ItemRedirect';
import { kindList, kinds } from '@/items/kinds';
import { RunPage } from '@/runs/RunPage';
import { RunsPage } from '@/runs/RunsPage';
import { SessionGate } from '@/session/SessionGate';
import { WelcomePage } from '@/session/WelcomePage';
import { CrashPage, NotFoundPage } from './ErrorPages';
import { Shell } from './Shell';

/** A page whose code is fetched when it is first opened. */
function page(path: string, load: () => Promise<{ default: ComponentType }>): RouteObject {
  return { path, lazy: async () => ({ Component: (await load()).default }) };
}

const pages: RouteObject[] = [
  { index: true, Component: HomePage },
  { path: 'search', Component: SearchPage },
  { path: 'folders/:id', Component: FolderPage },
  ...kindList.map((kind) => ({ path: kinds[kind].route, element: <KindPage kind={kind} /> })),
  page('connections/:id/:tab?', () => import('@/connections/ConnectionPage')),
  page('datasources/new', () => import('@/datasources/NewDatasourcePage')),
  page('datasources/upload', () => import('@/uploads/UploadPage')),
  page('datasources/:id/:tab?', () => import('@/datasources/DatasourcePage')),
  { ...page('flows/:id', () => import('@/flows/FlowPage')), handle: { needsRoom: true } },
  page('sql-scripts/:id', () => import('@/sql/SqlPage')),
  page('scripts/:id', () => import('@/scripts/ScriptPage')),
  page('saved-views/:id', () => import('@/viewer/SavedViewPage')),
  page('flow-groups/:id', () => import('@/automation/GroupPage')),
  page('automations/:id', () => import('@/automation/AutomationPage')),
  page('assistant', () => import('@/assistant/AssistantPage')),
  page('map', () => import('@/map/MapPage')),
  { path: 'items/:id', Component: ItemRedirect },
  { path: 'runs', Component: RunsPage },
  { path: 'runs/:id', Component: RunPage },
  page('settings/:tab?', () => import('@/settings/SettingsPage')),
  { path: '*', Component: NotFoundPage },
];

export const router = createBrowserRouter(
  [
    { path: '/welcome', Component: WelcomePage, ErrorBoundary: CrashPage },
    {
      path: '/',
      element: (
        <SessionGate>
          <Shell />
        </SessionGate>
      ),
      ErrorBoundary: CrashPage,
      children: [{ ErrorBoundary: CrashPage, children: pages }],
    },
  ],
  { future: { v7_relativeSplatPath: true } },
);
