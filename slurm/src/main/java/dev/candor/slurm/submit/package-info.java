/** sbatch and salloc. */
@NullMarked
package dev.candor.slurm.submit;

import org.jspecify.annotations.NullMarked;
