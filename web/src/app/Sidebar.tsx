import { Tooltip } from '@mantine/core';
import { Activity, House, type LucideIcon, Search, Sparkles, Waypoints } from 'lucide-react';
import { Link, NavLink } from 'react-router-dom';
import { FolderTree } from '@/catalog/FolderTree';
import { SearchBox } from '@/catalog/SearchBox';
import { kindList, kinds } from '@/items/kinds';
import { UserMenu } from '@/session/UserMenu';
import styles from './Sidebar.module.css';

interface Place {
  to: string;
  label: string;
  icon: LucideIcon;
}

const places: Place[] = [
  { to: '/', label: 'Home', icon: House },
  { to: '/assistant', label: 'Assistant', icon: Sparkles },
  ...kindList.map((name) => {
    const kind = kinds[name];
    return { to: `/${kind.route}`, label: kind.plural, icon: kind.icon };
  }),
  { to: '/map', label: 'Data map', icon: Waypoints },
  { to: '/runs', label: 'Runs', icon: Activity },
];

function PlaceLink({ place, narrow }: { place: Place; narrow: boolean }) {
  return (
    <Tooltip label={place.label} position="right" disabled={!narrow}>
      <NavLink to={place.to} className={styles.link} aria-label={place.label}>
        <place.icon size={16} />
        {!narrow && place.label}
      </NavLink>
    </Tooltip>
  );
}

/** With `narrow` it shrinks to icons, for pages that need the width. */
export function Sidebar({ narrow }: { narrow: boolean }) {
  return (
    <nav className={styles.sidebar} data-narrow={narrow || undefined} aria-label="Main">
      <Link to="/" className={styles.brand} aria-label="Millrace">
        <img src="/logo.svg" alt="" width={22} height={22} />
        {!narrow && 'Millrace'}
      </Link>
      {narrow ? (
        <PlaceLink place={{ to: '/search', label: 'Search', icon: Search }} narrow />
      ) : (
        <SearchBox />
      )}
      <div className={styles.scrolled}>
        {places.map((place) => (
          <PlaceLink key={place.to} place={place} narrow={narrow} />
        ))}
        {!narrow && <FolderTree />}
      </div>
      <UserMenu narrow={narrow} />
    </nav>
  );
}
