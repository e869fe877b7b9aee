/** From the options of sbatch, salloc and srun to a job of Candor's. */
@NullMarked
package dev.candor.slurm.request;

import org.jspecify.annotations.NullMarked;
