// A program written against version 0.1.0. It checks types, shapes and answers that cannot be in doubt.

import './core.js';
import './neighbors.js';
import './trees.js';
import './boosting.js';
import './linear.js';
import './bayes.js';
import './transformers.js';
import './selection.js';
import './models.js';
import './metrics.js';
import './stats.js';
import './data.js';
import './parallel.js';
