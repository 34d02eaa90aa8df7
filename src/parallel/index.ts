export {
  createPool,
  type JobOptions,
  type Pool,
  type PoolCrossValidateOptions,
  type PoolFitOptions,
  type PoolOptions,
} from './pool.js';
