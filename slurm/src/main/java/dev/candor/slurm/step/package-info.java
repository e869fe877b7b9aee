/** srun. */
@NullMarked
package dev.candor.slurm.step;

import org.jspecify.annotations.NullMarked;
