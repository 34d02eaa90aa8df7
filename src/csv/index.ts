export { type Csv, type CsvOptions, readCsv } from './read-csv.js';
