export type { CsvDateOptions, CsvOptions } from './options.js';
export { type Csv, type CsvTable, readCsv, readCsvTable } from './read-csv.js';
