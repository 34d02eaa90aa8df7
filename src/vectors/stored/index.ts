export { deleteIndex } from './database.js';
export { type OpenIndexOptions, openIndex, type StoredIndex } from './open-index.js';
