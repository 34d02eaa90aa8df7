// How far splits on categories are trusted. Ordering categories by their own gradients finds gain in pure noise, and
// finds more of it than a threshold can. So such splits are handicapped, but not forbidden: a real effect still wins
// once the other columns have given what they can.
//
// The numbers were chosen on the held-out error of 19 tables, five splits of each, against LightGBM and scikit-learn.

import type { CategoryRules } from '../backend/boosting.js';

/** Above this many categories, a column's gains are halved. Keeping only a quarter hurt where they interact. */
const MANY_CATEGORIES = 16;
const SHARE_OF_MANY = 0.5;
/** In average rows. The first is scikit-learn's. Many categories are thin in each node, and 10 would order too few. */
const SUPPORT = 10;
const SUPPORT_OF_MANY = 7;
/**
 * A few outliers can give a small group of categories its gain. LightGBM forbids groups under 100 rows, which cost 14%
 * where two rare categories had real effects; counting a quarter of the gain did as well on outliers, and cost 0.3%.
 */
const SHARE_OF_SMALL_GROUP = 0.25;
const FULL_GROUP = 100;
/** A full group is smaller in a small table, and where small leaves were asked for. */
const GROUPS_IN_TABLE = 50;
const LEAVES_IN_GROUP = 5;
/** Up to this many categories, every split is one against the rest, and no group is picked out. */
const FEW_CATEGORIES = 3;

export function categoryRules(categories: number, rows: number, minSamplesLeaf: number): CategoryRules {
  const hasMany = categories > MANY_CATEGORIES;
  const share = hasMany ? SHARE_OF_MANY : 1;
  const fullGroup = Math.min(FULL_GROUP, Math.floor(rows / GROUPS_IN_TABLE), LEAVES_IN_GROUP * minSamplesLeaf);
  return {
    support: hasMany ? SUPPORT_OF_MANY : SUPPORT,
    fullGroup: categories > FEW_CATEGORIES ? fullGroup : 0,
    share,
    smallGroupShare: share * SHARE_OF_SMALL_GROUP,
  };
}
