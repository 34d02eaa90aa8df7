import { servePlayground } from './playground-site.js';

const { url } = await servePlayground();
console.log(`The playground is at ${url}, and its files are in build/playground. Ctrl-C stops it.`);
