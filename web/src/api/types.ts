/** Short names for the API's types. openapi.d.ts is generated from the server's field tables. */
import type { components } from './openapi';

type Schemas = components['schemas'];

export type AuditEntry = Schemas['AuditEntry'];
export type Chart = Schemas['Chart'];
export type ChatAnswer = Schemas['ChatAnswer'];
export type ChatStep = Schemas['ChatStep'];
export type Column = Schemas['Column'];
export type ColumnLineage = Schemas['ColumnLineage'];
export type ContractReport = Schemas['ContractReport'];
export type CronPreview = Schemas['CronPreview'];
export type DatabaseTable = Schemas['Table'];
export type Difference = Schemas['Difference'];
export type Effects = Schemas['Effects'];
export type Environment = Schemas['Environment'];
export type CompiledFlow = Schemas['CompiledFlow'];
export type FlowCheck = Schemas['FlowCheck'] & { columns: Record<string, Column[]> };
export type Folder = Schemas['Folder'];
export type Grant = Schemas['Grant'];
export type Group = Schemas['Group'];
export type ItemRef = Schemas['ItemRef'];
export type ItemState = Schemas['ItemState'];
export type Lineage = Schemas['Lineage'];
export type LineageEdge = Schemas['LineageEdge'];
export type LineageNode = Schemas['LineageNode'];
export type Model = Schemas['Model'];
export type Profile = Schemas['Profile'];
export type Proposal = Schemas['Proposal'];
export type Rows = Omit<Schemas['Rows'], 'rows'> & { rows: unknown[][] };
export type Run = Schemas['Run'];
export type RunCell = Schemas['RunCell'];
export type RunLog = Schemas['RunLog'];
export type ScriptState = Schemas['ScriptState'];
export type Session = Schemas['Session'];
export type Snapshot = Schemas['Snapshot'];
export type Token = Schemas['Token'];
export type TriggerState = Schemas['TriggerState'];
export type User = Schemas['User'];
export type Version = Schemas['Version'];
export type ViewFilter = Schemas['ViewFilter'];

export type ColumnProfile = Profile['columns'][number];
export type Right = Grant['right'];

/** A document as the server returns it, with the members that a new one lacks. */
type Stored<Document> = Document & { id: number; version: number; state: ItemState };

export type Item = Stored<Schemas['Item']>;
export type Kind = Item['kind'];
export type ItemOf<K extends Kind> = Extract<Item, { kind: K }>;

export type Automation = ItemOf<'automation'>;
export type Connection = ItemOf<'connection'>;
export type Datasource = ItemOf<'datasource'>;
export type Flow = ItemOf<'flow'>;
export type FlowGroup = ItemOf<'flow_group'>;
export type SavedView = ItemOf<'saved_view'>;
export type Script = ItemOf<'script'>;
export type SqlScript = ItemOf<'sql_script'>;

/** An object that a form is editing, and which may therefore be incomplete. */
export type Draft = Record<string, unknown>;

export interface List<T> {
  items: T[];
  total: number;
}

/** What the server says is wrong, and where. */
export interface Fault {
  detail: string;
  code?: string;
  field?: string | null;
  node?: string | null;
  host_key?: string;
  fingerprint?: string;
}
