/** Words for what the API's names leave unsaid, by the server's shape and field. */
import type { Field } from './shapes';

const choices: Record<string, Record<string, string>> = {
  'JoinNode.how': {
    inner: 'Only the rows that match.',
    left: 'All the left rows, matched or not.',
    right: 'All the right rows, matched or not.',
    full: 'All the rows of both, matched or not.',
    semi: 'The left rows that have a match, with no right columns.',
    anti: 'The left rows that have no match.',
    cross: 'Every left row with every right row.',
  },
  'JoinNode.expect': {
    one_to_one: 'Fails if a key comes twice on either side.',
    many_to_one: 'Fails if a key comes twice on the right.',
  },
  'OutputNode.if_empty': {
    write: 'Writes or sends it even with no rows.',
    skip: 'Writes or sends it only if it has rows.',
    fail: 'Fails the run if it has no rows.',
  },
  'DatasourceDestination.mode': {
    replace: 'These rows take the place of all that it has.',
    append: 'Adds these rows.',
    upsert: 'Replaces the rows with the same keys, and adds the others.',
  },
  'TableDestination.mode': {
    append: 'Adds these rows.',
    replace: 'Deletes all its rows, or one slice, and adds these.',
    recreate: 'Drops the table, and makes it from these columns.',
    upsert: 'Updates the rows with the same keys, and adds the others.',
    incremental: 'Adds only the rows that meet a condition.',
  },
  'FileDestination.mode': {
    replace: 'Takes the place of a file of that name.',
    new: 'Puts the time in the name, and never overwrites.',
    append: 'Adds these rows to the file.',
  },
};

const empties: Record<string, string> = {
  'Schedule.paused': 'false',
  'Pushmail.html': 'false',
  'NewEnvironment.network': 'false',
  'EnvironmentChanges.network': 'false',
  'JoinKey.right': 'Same name',
  'Flow.engine': 'DuckDB',
  'Flow.production_engine': 'The same engine',
};

export const meaningOfChoice = ({ owner, name }: Field, choice: string) =>
  choices[`${owner}.${name}`]?.[choice];

export const meaningOfEmpty = ({ owner, name }: Field) => empties[`${owner}.${name}`];
