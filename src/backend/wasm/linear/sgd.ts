import { type Design, isSparse } from '../../../data/sparse-matrix.js';
import type { Epoch } from '../../linear.js';
import { DESCRIPTOR_BYTES, type Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { lossCode } from './losses.js';

/** An epoch visits rows in any order, so they cannot be streamed. */
function settleSamples(machine: Machine, design: Design): Pointer {
  const sparse = isSparse(design) ? design : undefined;
  const sizes = {
    samples: DESCRIPTOR_BYTES,
    values: design.data.byteLength,
    indices: sparse?.indices.byteLength ?? 0,
    starts: sparse?.indptr.byteLength ?? 0,
  };
  return machine.settle(design, sizes, ({ samples, values, indices, starts }) => {
    machine.write(values, design.data);
    if (sparse) {
      machine.write(indices, sparse.indices);
      machine.write(starts, sparse.indptr);
    }
    machine.kernels.describeSamples(
      samples,
      values,
      indices,
      sparse ? starts : 0,
      design.cols,
      design.data instanceof Float64Array,
    );
    return samples;
  });
}

export function sgdEpoch(machine: Machine, design: Design, epoch: Epoch, plane: Float64Array): number {
  const samples = machine.residents.get<Pointer>(design) ?? settleSamples(machine, design);
  const batchSize = Math.min(epoch.batchSize, epoch.order.length);
  const planeAt = machine.upload(plane);
  const loss = machine.kernels.runEpoch(
    samples,
    machine.upload(epoch.order),
    epoch.order.length,
    machine.upload(epoch.targets),
    machine.upload(epoch.weights),
    lossCode(epoch.loss),
    epoch.alpha,
    epoch.fitIntercept,
    machine.upload(epoch.rates),
    batchSize,
    planeAt,
    machine.scratch(8 * batchSize),
  );
  plane.set(machine.arena.doubles.subarray(planeAt / 8, planeAt / 8 + plane.length));
  return loss;
}
